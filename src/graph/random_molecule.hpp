#pragma once

#include "core/random.hpp"
#include "graph/molecule.hpp"

namespace mogat {

// A small graph of a few types of atom and bond, so that environments repeat. It may have a ring,
// a lone atom or no bond at all. For checks that must run without RDKit: its chemistry is nonsense.
inline Molecule random_molecule(Random& random, int most_atoms = 9) {
  const auto draw = [&](int choices) { return static_cast<std::uint8_t>(random.below(choices)); };
  Molecule molecule;
  molecule.atoms.resize(1 + random.below(most_atoms));
  const auto bond = [&](int begin, int end) {
    molecule.bonds.push_back({static_cast<std::uint16_t>(begin), static_cast<std::uint16_t>(end),
                              BondType{.order = draw(2)}});
  };
  const int atoms = static_cast<int>(molecule.atoms.size());
  for (int v = 0; v < atoms; ++v) {
    molecule.atoms[v].element = draw(3);
    if (v > 0 && draw(12) > 0) bond(v - 1 - (v > 1 ? draw(2) : 0), v);
  }
  if (atoms > 3 && draw(2) == 0) bond(0, atoms - 1);
  Random of_size(molecule.atoms.size() + molecule.bonds.size());
  molecule.descriptors.resize(kDescriptors);
  for (float& value : molecule.descriptors) value = static_cast<float>(of_size.uniform(-6, 6));
  return molecule;
}

}  // namespace mogat
