# What builds and runs MoGAT. scripts/build installs it into .conda/.
# Each is the newest that installs beside the rest: RDKit's headers hold back Boost and LightGBM,
# Arrow holds back HDF5, and RapidCheck holds back GoogleTest.
name: mogat
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Toolchain
  - gxx=16.2
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - pkg-config=0.29
  # Training
  - libtorch=2.14=cpu*
  - onednn=3.13
  - libhwy=1.4
  - liblightgbm=4.6=cpu*
  - libsvm=337
  # Chemistry; RDKit's CMake package asks for the last three
  - librdkit-dev=2025.09
  - eigen=5.0
  - freetype=2.14
  - cairo=1.18
  # Sweeps and commands
  - openmpi=5.0
  - libboost-devel=1.86
  # Formats
  - hdf5=2.1=nompi*
  - highfive=3.3
  - nlohmann_json=3.12
  - tomlplusplus=3.3
  - libarrow=25.0=*cpu
  - libparquet=25.0
  - minizip=4.2
  - expat=2.8
  - zlib=1.3
  - inja=3.5
  # The report inlines the plotting script that this package ships
  - plotly=7.1
  # Tests
  - gtest=1.17
  - gmock=1.17
  - rapidcheck=2023.4
