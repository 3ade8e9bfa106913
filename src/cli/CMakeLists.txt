mogat_library(models SOURCES models.cpp PUBLIC mogat::model PRIVATE mogat::descriptor_baselines)
