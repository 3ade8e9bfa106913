mogat_test(statistics SOURCES statistics_test.cpp LINK mogat::statistics)
# The simulated studies take ten times longer unoptimised.
target_compile_options(statistics_test PRIVATE -O1)

mogat_test(report SOURCES report_test.cpp LINK mogat::report)

add_executable(verdict_rates EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bench/verdict_rates.cpp)
target_link_libraries(verdict_rates PRIVATE mogat::statistics)

add_executable(made_up_study ${PROJECT_SOURCE_DIR}/bench/made_up_study.cpp)
target_link_libraries(made_up_study PRIVATE mogat::sweep_program)
