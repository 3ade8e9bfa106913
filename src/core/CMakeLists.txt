mogat_library(core SOURCES error.cpp file.cpp hyperparameters.cpp metrics.cpp sealed_file.cpp
                           targets.cpp)
