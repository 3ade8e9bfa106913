# The engine alone is for a bare GPU host, where nothing newer can be installed.
if(MOGAT_ENGINE_ONLY)
  cmake_minimum_required(VERSION 3.25...4.4)
else()
  cmake_minimum_required(VERSION 4.4)
endif()
project(MoGAT VERSION 0.1.0 LANGUAGES C CXX)

option(MOGAT_TESTS "Build the tests" ON)
option(MOGAT_CUDA "Train on GPUs, with a CUDA build of LibTorch and NCCL" OFF)
option(MOGAT_ENGINE_ONLY "Build only the training engine, which needs nothing but LibTorch" OFF)

# A CUDA LibTorch tries out nvcc, which refuses GCC 16.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16 AND NOT MOGAT_CUDA)
  message(FATAL_ERROR "MoGAT needs GCC 16, and this is ${CMAKE_CXX_COMPILER_VERSION}. scripts/build installs it.")
endif()

include(cmake/Targets.cmake)

# Each folder is a target, so the linker enforces the layers of docs/architecture.md.
add_subdirectory(src/core)
add_subdirectory(src/graph)
add_subdirectory(src/model)
add_subdirectory(src/ops)
add_subdirectory(src/nn)
add_subdirectory(src/train)
add_subdirectory(src/mogat)
add_subdirectory(baselines)

if(NOT MOGAT_ENGINE_ONLY)
  add_subdirectory(src/kernels/cpu)
  add_subdirectory(src/store)
  add_subdirectory(src/ranks)
  add_subdirectory(sweep)
  add_subdirectory(datasets)
  add_subdirectory(src/table)
  add_subdirectory(src/chem)
  add_subdirectory(src/predict)
  add_subdirectory(src/draw)
  add_subdirectory(src/report)
endif()

add_subdirectory(src/cli)
if(NOT MOGAT_ENGINE_ONLY)
  include(cmake/Install.cmake)
endif()

add_executable(mogat-engine bench/engine.cpp)
target_link_libraries(mogat-engine PRIVATE mogat::models)

if(MOGAT_TESTS)
  enable_testing()
  if(MOGAT_ENGINE_ONLY)
    add_subdirectory(tests/gpu)
  else()
    add_subdirectory(tests)
  endif()
endif()
