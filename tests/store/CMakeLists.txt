mogat_test(store SOURCES ensembles_test.cpp store_test.cpp LINK mogat::store)
