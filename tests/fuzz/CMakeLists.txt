# scripts/fuzz builds these with Clang, whose libFuzzer supplies main.
foreach(name model table)
  add_executable(${name}_fuzz EXCLUDE_FROM_ALL ${name}_fuzz.cpp)
  target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
endforeach()
target_link_libraries(model_fuzz PRIVATE mogat::chem mogat::models)
target_link_libraries(table_fuzz PRIVATE mogat::chem ${MINIZIP_LIBRARY})
target_include_directories(table_fuzz SYSTEM PRIVATE ${MINIZIP_INCLUDE})
