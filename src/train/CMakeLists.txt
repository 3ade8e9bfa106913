mogat_library(train
  SOURCES device.cpp explain.cpp fit.cpp network_model.cpp network_spec.cpp placement.cpp
          replay_check.cpp scoring.cpp sharing.cpp step.cpp throughput.cpp
  PUBLIC mogat::model mogat::nn)

# For commands, whose headers from here name nothing of LibTorch's.
add_library(mogat_devices INTERFACE)
add_library(mogat::devices ALIAS mogat_devices)
target_link_libraries(mogat_devices INTERFACE $<LINK_ONLY:mogat::train>)

if(MOGAT_CUDA)
  find_package(CUDAToolkit REQUIRED)
  find_path(NCCL_INCLUDE_DIR nccl.h REQUIRED)
  find_library(NCCL_LIBRARY NAMES nccl libnccl.so.2 REQUIRED)
  target_sources(mogat_train PRIVATE cuda/gpu.cpp cuda/nccl.cpp)
  target_include_directories(mogat_train SYSTEM PRIVATE ${NCCL_INCLUDE_DIR})
  target_link_libraries(mogat_train PRIVATE CUDA::cudart ${NCCL_LIBRARY})
else()
  target_sources(mogat_train PRIVATE no_gpu.cpp)
endif()
