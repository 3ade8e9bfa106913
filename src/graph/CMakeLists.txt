mogat_library(graph SOURCES molecule.cpp splits.cpp PUBLIC mogat::core)
