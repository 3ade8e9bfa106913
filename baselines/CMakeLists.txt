# Models of the whole molecule, which need no LibTorch.
mogat_library(descriptor_baselines SOURCES mean.cpp PUBLIC mogat::model)
