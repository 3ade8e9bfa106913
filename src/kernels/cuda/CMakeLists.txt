mogat_library(cuda_kernels
  SOURCES kernels.cu product.cpp queue.cpp
  PUBLIC mogat::core CUDA::cudart
  PRIVATE CUDA::cublasLt)
target_compile_options(mogat_cuda_kernels PRIVATE
  $<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda --expt-relaxed-constexpr>)
