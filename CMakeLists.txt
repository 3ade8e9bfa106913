cmake_minimum_required(VERSION 3.25)
project(MoGAT VERSION 0.1.0 LANGUAGES C CXX)

option(MOGAT_TESTS "Build the tests" ON)

include(cmake/Targets.cmake)

# Each folder is a target, so the linker enforces the layers of docs/architecture.md.
add_subdirectory(src/core)
add_subdirectory(src/graph)
add_subdirectory(src/model)
add_subdirectory(src/kernels)
add_subdirectory(src/ops)
add_subdirectory(src/nn)
add_subdirectory(src/train)
add_subdirectory(src/mogat)
add_subdirectory(src/store)
add_subdirectory(sweep)

add_subdirectory(datasets)
add_subdirectory(src/table)
add_subdirectory(src/chem)
add_subdirectory(src/predict)

add_subdirectory(baselines)

add_subdirectory(src/draw)
add_subdirectory(src/report)
add_subdirectory(src/cli)
include(cmake/Install.cmake)

if(MOGAT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
