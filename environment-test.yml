# What checks MoGAT from outside. scripts/test installs it into .conda-test/.
name: mogat-test
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytest=9
  - h5py=3.16
  - numpy=2
  - scipy=1
  - openpyxl=3.1
  - pyarrow-core=25.0
  - libparquet=25.0
  - statsmodels=0
  - playwright-python=1.58
  - playwright=1.58
  - ruff=0
  - mypy=1
  - clang=22.1
  - clang-tools=22.1
