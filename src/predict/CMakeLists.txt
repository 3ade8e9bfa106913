find_package(Threads REQUIRED)

mogat_library(predict
  SOURCES chunk.cpp stream.cpp
  PUBLIC mogat::model mogat::table
  PRIVATE mogat::chem Threads::Threads)
