mogat_library(core SOURCES blend.cpp error.cpp file.cpp hyperparameters.cpp metrics.cpp sealed_file.cpp
                           targets.cpp)
