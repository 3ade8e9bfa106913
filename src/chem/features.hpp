#pragma once

#include <string_view>

#include "chem/smiles.hpp"
#include "graph/molecule.hpp"

namespace mogat::chem {

// Atoms keep the structure's order. Morgan counts (radius 2) are always there; descriptors take
// ten times as long as all the rest, so they come only when asked for.
Molecule featurise(const Structure& structure, bool descriptors = false);

// Throws InputError for text that is not a molecule.
inline Molecule featurise(std::string_view smiles, bool descriptors = false) {
  return featurise(parse_smiles(smiles), descriptors);
}

}  // namespace mogat::chem
