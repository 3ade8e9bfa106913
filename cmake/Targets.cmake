# Settings that every target shares, and the functions that declare one.
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# The hot loops are vectorised by hand, so -O3 would only cost compile time.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_library(mogat_settings INTERFACE)
target_include_directories(mogat_settings INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_compile_options(mogat_settings INTERFACE -Wall -Wextra -Wno-missing-field-initializers)

# mogat_library(core SOURCES a.cpp PUBLIC <targets> PRIVATE <targets>) declares mogat::core.
function(mogat_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;PUBLIC;PRIVATE" ${ARGN})
  add_library(mogat_${name} STATIC ${ARG_SOURCES})
  add_library(mogat::${name} ALIAS mogat_${name})
  target_link_libraries(mogat_${name} PUBLIC mogat_settings ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# mogat_test(core SOURCES a_test.cpp LINK <targets>) declares core_test. A program is one CTest
# test, because loading LibTorch for each case would take longer than the cases.
function(mogat_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name}_test ${ARG_SOURCES})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  target_link_libraries(${name}_test PRIVATE ${ARG_LINK} GTest::gmock_main)
  # Tests are mostly assertion macros, which are slow to optimise.
  target_compile_options(${name}_test PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name}_test)
endfunction()
