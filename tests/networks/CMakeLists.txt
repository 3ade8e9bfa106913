mogat_test(networks
  SOURCES model_test.cpp network_test.cpp placement_test.cpp reference.cpp
  LINK mogat::models mogat::train mogat::chem)

add_executable(ranks_test ranks_test.cpp)
target_link_libraries(ranks_test PRIVATE mogat::models mogat::train mogat::ranks)
target_compile_options(ranks_test PRIVATE -O0)
foreach(ranks 2 3)
  add_test(NAME ranks_${ranks} COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:ranks_test>)
  set_tests_properties(ranks_${ranks} PROPERTIES
    ENVIRONMENT PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe TIMEOUT 300)
endforeach()
