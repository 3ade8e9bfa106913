mogat_library(network_baselines
  SOURCES attentivefp.cpp dmpnn.cpp gcn.cpp mpnn.cpp weave.cpp
  PUBLIC mogat::model
  PRIVATE mogat::train)

if(MOGAT_ENGINE_ONLY)
  mogat_library(descriptor_baselines SOURCES mean.cpp PUBLIC mogat::model)
  return()
endif()

# Models of the whole molecule, which need no LibTorch.
find_library(LIGHTGBM_LIBRARY _lightgbm REQUIRED)
find_library(SVM_LIBRARY svm REQUIRED)
find_path(LIGHTGBM_INCLUDE LightGBM/c_api.h REQUIRED)
find_path(SVM_INCLUDE svm.h PATH_SUFFIXES libsvm REQUIRED)
mogat_library(descriptor_baselines
  SOURCES forest.cpp mean.cpp svm.cpp trees.cpp
  PUBLIC mogat::model
  PRIVATE ${LIGHTGBM_LIBRARY} ${SVM_LIBRARY})
target_include_directories(mogat_descriptor_baselines SYSTEM PRIVATE ${LIGHTGBM_INCLUDE} ${SVM_INCLUDE})
target_compile_options(mogat_descriptor_baselines PRIVATE -fopenmp-simd)
