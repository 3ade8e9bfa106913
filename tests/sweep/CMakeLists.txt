add_executable(toy-sweep toy_sweep.cpp)
set_target_properties(toy-sweep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(toy-sweep PRIVATE mogat::sweep_program mogat::descriptor_baselines)
