mogat_test(core SOURCES core_test.cpp LINK mogat::core)
