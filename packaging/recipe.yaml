# rattler-build build --recipe packaging/recipe.yaml --output-dir build-package
# The versions are those of environment.yml, which tests/commands/test_install.py checks.
package:
  name: mogat
  version: 0.1.0

source:
  path: ..

build:
  number: 0
  skip: not linux
  script:
    env:
      CMAKE_CXX_COMPILER_LAUNCHER: ${{ env.get("CMAKE_CXX_COMPILER_LAUNCHER", default="") }}
    content:
      - cmake -S . -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release
          -DCMAKE_PREFIX_PATH=$PREFIX -DCMAKE_INSTALL_PREFIX=$PREFIX -DCMAKE_INSTALL_LIBDIR=lib
          -DMOGAT_TESTS=OFF
      - cmake --build build --parallel $CPU_COUNT --target mogat mogat-sweep
      - cmake --install build

requirements:
  build:
    - gxx_${{ target_platform }} 16.2.*
    - sysroot_${{ target_platform }} 2.28.*
    - cmake 4.4.*
    - ninja 1.13.*
    - pkg-config 0.29.*
  host:
    - libtorch 2.14.* cpu*
    - onednn 3.13.*
    - libhwy 1.4.*
    - liblightgbm 4.6.* cpu*
    - libsvm 337.*
    - librdkit-dev 2025.09.*
    - eigen 5.0.*
    - freetype 2.14.*
    - cairo 1.18.*
    - openmpi 5.0.*
    - libboost-devel 1.86.*
    - hdf5 2.1.* nompi*
    - highfive 3.3.*
    - nlohmann_json 3.12.*
    - tomlplusplus 3.3.*
    - libarrow 25.0.* *cpu
    - libparquet 25.0.*
    - minizip 4.2.*
    - expat 2.8.*
    - zlib 1.3.*
    - inja 3.5.*
    - plotly 7.1.*
  run:
    # The libraries that do not pin themselves closely enough.
    - libtorch * cpu*
    - ${{ pin_compatible("librdkit", exact=True) }}
    - ${{ pin_compatible("liblightgbm", upper_bound="x.x") }}
    - ${{ pin_compatible("libsvm", upper_bound="x") }}
    - ${{ pin_compatible("onednn", upper_bound="x") }}
    - ${{ pin_compatible("tomlplusplus", upper_bound="x.x") }}
  ignore_run_exports:
    by_name: [python, python_abi]

tests:
  - script:
      - mogat --version
      - mogat-sweep --dataset freesolv --models mogat,trees --trials 1 --splits 2 --epochs 2 --out study
      - mogat report study
      - echo CCO | mogat predict study

about:
  license: MIT
  license_file: [LICENSE, datasets/LICENSE.gauche]
  summary: Finds which model predicts a molecular property best, and how sure that answer is
