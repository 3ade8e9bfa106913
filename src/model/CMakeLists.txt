mogat_library(model
  SOURCES conformal.cpp model_file.cpp predictor.cpp training_set.cpp trial.cpp
  PUBLIC mogat::graph)
