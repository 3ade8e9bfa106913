find_package(dnnl CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

mogat_library(cpu_kernels
  SOURCES kernels.cpp product.cpp
  PUBLIC mogat::core
  PRIVATE DNNL::dnnl hwy::hwy OpenMP::OpenMP_CXX)
# These would only repeat AVX-512, AVX2 or the baseline, or cannot keep vectors in an array.
target_compile_definitions(mogat_cpu_kernels PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_SPR|HWY_AVX10_2|HWY_ALL_SVE|HWY_RVV)")

# LibTorch holds a copy of oneDNN and exports some of its templates. Loaded after it, our oneDNN binds
# to those, never compiles its fp32 kernels, and silently multiplies at a sixth of its speed.
target_link_options(mogat_cpu_kernels INTERFACE
  "LINKER:--push-state,--no-as-needed,$<TARGET_FILE:DNNL::dnnl>,--pop-state")
