# A CUDA LibTorch asks which GPUs to compile for, though nothing here uses the answer.
if(NOT DEFINED ENV{TORCH_CUDA_ARCH_LIST})
  set(ENV{TORCH_CUDA_ARCH_LIST} 9.0)
endif()
find_package(Torch CONFIG REQUIRED)

mogat_library(ops
  SOURCES fused/fused.cpp fused/products.cpp fused/sums.cpp ops.cpp tape.cpp twins.cpp
  PUBLIC mogat::core ${TORCH_LIBRARIES})
if(MOGAT_ENGINE_ONLY)
  target_sources(mogat_ops PRIVATE unfused.cpp)
else()
  target_sources(mogat_ops PRIVATE fused/processor.cpp)
  target_link_libraries(mogat_ops PRIVATE mogat::cpu_kernels)
endif()
