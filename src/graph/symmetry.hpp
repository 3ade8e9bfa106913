#pragma once

#include <cstdint>
#include <vector>

#include "graph/molecule.hpp"

namespace mogat {

// For each atom, a rank that it shares with the atoms that look the same from any distance. The
// ranks do not depend on the order of the atoms.
std::vector<std::int32_t> symmetry_classes(const Molecule& molecule);

// A molecule's graph, with atoms by rising class and bonds by their atoms.
struct SortedMolecule {
  Molecule molecule;
  std::vector<std::uint16_t> places;  // where each atom of the original went
};
SortedMolecule sort_atoms(const Molecule& molecule, const std::vector<std::int32_t>& classes);

}  // namespace mogat
