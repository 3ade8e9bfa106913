add_executable(toy-sweep toy_sweep.cpp)
# One folder below the build, as bin/ is, so that it finds the modules in lib/.
set_target_properties(toy-sweep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(toy-sweep PRIVATE mogat::sweep_program mogat::descriptor_baselines)

mogat_test(sweep SOURCES sweep_test.cpp LINK mogat::sweep)

function(sweep_bench name)
  add_executable(${name} EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/${name}.cpp)
  target_link_libraries(${name} PRIVATE mogat::sweep ${ARGN})
endfunction()
sweep_bench(sweep_scale)
sweep_bench(tpe_ask_tell)
sweep_bench(search_budget mogat::models mogat::sweep_program)
