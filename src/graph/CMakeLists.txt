mogat_library(graph SOURCES molecule.cpp PUBLIC mogat::core)
