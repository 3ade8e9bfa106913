mogat_library(core SOURCES error.cpp file.cpp hyperparameters.cpp metrics.cpp targets.cpp)
