mogat_library(core SOURCES error.cpp hyperparameters.cpp metrics.cpp targets.cpp)
