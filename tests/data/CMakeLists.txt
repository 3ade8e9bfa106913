mogat_test(data
  SOURCES chem_test.cpp model_file_test.cpp
  LINK mogat::chem mogat::descriptor_baselines RDKit::SmilesParse)
