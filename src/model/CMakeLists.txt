mogat_library(model
  SOURCES conformal.cpp model_file.cpp predictor.cpp training_set.cpp trial.cpp
  PUBLIC mogat::graph)
target_compile_options(mogat_model PRIVATE -fopenmp-simd)
