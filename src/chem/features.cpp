#include "chem/features.hpp"

#include <GraphMol/Fingerprints/MorganGenerator.h>
#include <GraphMol/ROMol.h>

#include <algorithm>

#include "chem/descriptors.hpp"

namespace mogat::chem {
namespace {

// The position of a value among its choices; one past the last for any other.
template <class Choices, class T>
std::uint8_t slot(const Choices& choices, const T& value) {
  return static_cast<std::uint8_t>(std::ranges::find(choices, value) - choices.begin());
}

AtomType atom_type(const RDKit::Atom& atom) {
  using enum RDKit::Atom::HybridizationType;
  std::string cip;
  atom.getPropIfPresent(RDKit::common_properties::_CIPCode, cip);
  const bool possible = atom.hasProp(RDKit::common_properties::_ChiralityPossible);
  return {.element = slot(kElements, atom.getSymbol()),
          .degree = static_cast<std::uint8_t>(std::min(atom.getDegree(), 5U)),
          .charge = static_cast<std::int8_t>(atom.getFormalCharge()),
          .radicals = static_cast<std::uint8_t>(atom.getNumRadicalElectrons()),
          .hybridisation = slot(std::array{SP, SP2, SP3, SP3D, SP3D2}, atom.getHybridization()),
          .aromatic = atom.getIsAromatic(),
          .hydrogens = static_cast<std::uint8_t>(std::min(atom.getTotalNumHs(), 4U)),
          .stereo = static_cast<std::uint8_t>((cip == "R" ? AtomType::kCipR : 0) |
                                              (cip == "S" ? AtomType::kCipS : 0) |
                                              (possible ? AtomType::kPossibleCentre : 0))};
}

BondType bond_type(const RDKit::Bond& bond) {
  using enum RDKit::Bond::BondType;
  using enum RDKit::Bond::BondStereo;
  const std::array stereo{STEREONONE, STEREOANY, STEREOZ, STEREOE};
  return {.order = slot(std::array{SINGLE, DOUBLE, TRIPLE, AROMATIC}, bond.getBondType()),
          .conjugated = bond.getIsConjugated(),
          .in_ring = bond.getOwningMol().getRingInfo()->numBondRings(bond.getIdx()) > 0,
          // The other kinds, such as atropisomers, count as none.
          .stereo = static_cast<std::uint8_t>(slot(stereo, bond.getStereo()) % stereo.size())};
}

std::vector<MorganCount> morgan_counts(const RDKit::ROMol& mol) {
  static_assert(kMorganBits == 2048, "RDKit's default");
  thread_local const std::unique_ptr<RDKit::FingerprintGenerator<std::uint32_t>> generator(
      RDKit::MorganFingerprint::getMorganGenerator<std::uint32_t>(/*radius=*/2));
  RDKit::FingerprintFuncArguments arguments;
  const auto fingerprint = generator->getCountFingerprint(mol, arguments);
  std::vector<MorganCount> counts;
  counts.reserve(fingerprint->getNonzeroElements().size());
  for (const auto& [bit, count] : fingerprint->getNonzeroElements()) {
    counts.push_back({static_cast<std::uint16_t>(bit), static_cast<std::uint16_t>(count)});
  }
  return counts;
}

}  // namespace

Molecule featurise(const Structure& structure, bool descriptors) {
  Molecule molecule{.morgan = morgan_counts(*structure)};
  molecule.atoms.reserve(structure->getNumAtoms());
  molecule.bonds.reserve(structure->getNumBonds());
  for (const auto* atom : structure->atoms()) molecule.atoms.push_back(atom_type(*atom));
  for (const auto* bond : structure->bonds()) {
    molecule.bonds.push_back({static_cast<std::uint16_t>(bond->getBeginAtomIdx()),
                              static_cast<std::uint16_t>(bond->getEndAtomIdx()), bond_type(*bond)});
  }
  if (descriptors) molecule.descriptors = compute_descriptors(structure);
  return molecule;
}

}  // namespace mogat::chem
