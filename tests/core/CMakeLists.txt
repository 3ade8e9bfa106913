mogat_test(core SOURCES blend_test.cpp core_test.cpp LINK mogat::core)
