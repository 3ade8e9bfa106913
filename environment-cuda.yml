# What the CUDA build adds to environment.yml, or has in place of the package of the same name.
# scripts/build-cuda installs the two together into .conda-cuda/.
dependencies:
  # The newest that nvcc accepts
  - gxx=15.3
  - libtorch=2.10=cuda130*
  - nccl=2.29
  - cuda-version=13.0
  - cuda-nvcc=13.0
  - cuda-libraries-dev=13.0
  - cuda-nvtx-dev=13.0
  # The newest that shares an Abseil with that LibTorch
  - libarrow=24.0=*cpu
  - libparquet=24.0
