mogat_library(nn
  SOURCES attentive.cpp batch.cpp layers.cpp parameters.cpp
  PUBLIC mogat::ops mogat::graph)
