#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace mogat {

inline constexpr int kAtomFeatures = 39;
inline constexpr int kBondFeatures = 10;
inline constexpr int kDescriptors = 299;
inline constexpr int kMorganBits = 2048;
inline constexpr std::array<std::string_view, 15> kElements = {
    "B", "C", "N", "O", "F", "Si", "P", "S", "Cl", "As", "Se", "Br", "Te", "I", "At"};

// The atom features of Xiong et al. 2020, packed.
struct AtomType {
  std::uint8_t element = 0;        // index into kElements; 15 for any other
  std::uint8_t degree = 0;         // heavy neighbours, at most 5
  std::int8_t charge = 0;          // formal
  std::uint8_t radicals = 0;       // unpaired electrons
  std::uint8_t hybridisation = 0;  // sp, sp2, sp3, sp3d, sp3d2, other
  std::uint8_t aromatic = 0;
  std::uint8_t hydrogens = 0;  // at most 4
  std::uint8_t stereo = 0;     // the bits below

  static constexpr std::uint8_t kCipR = 1, kCipS = 2, kPossibleCentre = 4;

  std::array<float, kAtomFeatures> features() const;
  auto operator<=>(const AtomType&) const = default;
};

struct BondType {
  std::uint8_t order = 0;  // single, double, triple, aromatic; 4 for any other
  std::uint8_t conjugated = 0;
  std::uint8_t in_ring = 0;
  std::uint8_t stereo = 0;  // none, any, Z, E

  std::array<float, kBondFeatures> features() const;
  auto operator<=>(const BondType&) const = default;
};

struct Bond {
  std::uint16_t begin = 0;
  std::uint16_t end = 0;
  BondType type;

  auto operator<=>(const Bond&) const = default;
};

struct MorganCount {
  std::uint16_t bit = 0;
  std::uint16_t count = 0;

  auto operator<=>(const MorganCount&) const = default;
};

// All that a model may see of a molecule. It has at least one atom.
struct Molecule {
  std::vector<AtomType> atoms;
  std::vector<Bond> bonds;          // each once
  std::vector<float> descriptors;   // empty unless a model needs them; NaN where one failed
  std::vector<MorganCount> morgan;  // by rising bit

  static void fields(auto& self, auto& archive) {
    archive(self.atoms, self.bonds, self.descriptors, self.morgan);
  }
};

// A view of molecules that something else owns.
using Molecules = std::vector<const Molecule*>;

}  // namespace mogat
