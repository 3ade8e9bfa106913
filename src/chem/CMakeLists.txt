# RDKit's package refers to a Cairo::Cairo target that it does not define.
find_library(CAIRO_LIBRARY cairo REQUIRED)
add_library(Cairo::Cairo UNKNOWN IMPORTED GLOBAL)
set_target_properties(Cairo::Cairo PROPERTIES IMPORTED_LOCATION ${CAIRO_LIBRARY})
if(POLICY CMP0167)
  cmake_policy(SET CMP0167 NEW)  # its Boost is found through Boost's own package
endif()
find_package(RDKit CONFIG REQUIRED)

mogat_library(chem
  SOURCES audit.cpp descriptors.cpp features.cpp load.cpp records.cpp sdf_rows.cpp smiles.cpp
          source.cpp split_file.cpp
  PUBLIC mogat::datasets mogat::graph mogat::table
  PRIVATE RDKit::ChemTransforms RDKit::Descriptors RDKit::FileParsers RDKit::Fingerprints
          RDKit::PartialCharges RDKit::SmilesParse)
