mogat_library(graph
  SOURCES batcher.cpp cache.cpp molecule.cpp plan.cpp shape.cpp splits.cpp symmetry.cpp topology.cpp wiring.cpp
  PUBLIC mogat::core)
