mogat_library(model SOURCES trial.cpp PUBLIC mogat::graph)
