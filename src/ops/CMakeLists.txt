# No CUDA source is compiled here, but a CUDA LibTorch asks which GPUs to compile for.
if(NOT DEFINED ENV{TORCH_CUDA_ARCH_LIST})
  set(ENV{TORCH_CUDA_ARCH_LIST} 9.0)
endif()
find_package(Torch CONFIG REQUIRED)

mogat_library(ops SOURCES ops.cpp tape.cpp twins.cpp PUBLIC mogat::core ${TORCH_LIBRARIES})
if(MOGAT_ENGINE_ONLY)
  target_sources(mogat_ops PRIVATE unfused.cpp)
else()
  target_sources(mogat_ops PRIVATE fused/fused.cpp fused/products.cpp fused/sums.cpp)
  target_link_libraries(mogat_ops PRIVATE mogat::kernels)
endif()
