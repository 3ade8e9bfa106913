find_path(CAIRO_INCLUDE_DIR cairo.h PATH_SUFFIXES cairo REQUIRED)

mogat_library(draw
  SOURCES canvas.cpp molecule.cpp picture.cpp
  PUBLIC mogat::chem
  PRIVATE Cairo::Cairo RDKit::Depictor RDKit::FMCS RDKit::MolDraw2D)
target_include_directories(mogat_draw SYSTEM PRIVATE ${CAIRO_INCLUDE_DIR})
