mogat_library(mogat SOURCES mogat.cpp PUBLIC mogat::model PRIVATE mogat::train)
