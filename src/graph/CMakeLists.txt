mogat_library(graph SOURCES cache.cpp molecule.cpp splits.cpp PUBLIC mogat::core)
