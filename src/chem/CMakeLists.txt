# RDKit's package refers to a Cairo::Cairo target that it does not define.
find_library(CAIRO_LIBRARY cairo REQUIRED)
add_library(Cairo::Cairo UNKNOWN IMPORTED GLOBAL)
set_target_properties(Cairo::Cairo PROPERTIES IMPORTED_LOCATION ${CAIRO_LIBRARY})
set(CMAKE_POLICY_DEFAULT_CMP0167 NEW)  # its Boost is found through Boost's own package
find_package(RDKit CONFIG REQUIRED)

mogat_library(chem
  SOURCES descriptors.cpp features.cpp load.cpp records.cpp smiles.cpp split_file.cpp
  PUBLIC mogat::graph mogat::table
  PRIVATE mogat::datasets RDKit::ChemTransforms RDKit::Descriptors RDKit::Fingerprints
          RDKit::PartialCharges RDKit::SmilesParse)
