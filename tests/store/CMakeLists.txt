mogat_test(store SOURCES store_test.cpp LINK mogat::store)
