find_package(HighFive 3 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

mogat_library(store
  SOURCES ensembles.cpp hdf5.cpp history.cpp journal.cpp json.cpp results.cpp
  PUBLIC mogat::core
  PRIVATE HighFive::HighFive nlohmann_json::nlohmann_json)
