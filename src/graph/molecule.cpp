#include "graph/molecule.hpp"

namespace mogat {
namespace {

// Fills a feature vector from left to right.
class Encoder {
 public:
  explicit Encoder(float* out) : out_(out) {}
  void number(int value) { *out_++ = static_cast<float>(value); }
  void flag(bool value) { number(value ? 1 : 0); }
  void one_hot(int value, int slots) {
    for (int slot = 0; slot < slots; ++slot) flag(slot == value);
  }

 private:
  float* out_;
};

}  // namespace

std::array<float, kAtomFeatures> AtomType::features() const {
  std::array<float, kAtomFeatures> result{};
  Encoder encode(result.data());
  encode.one_hot(element, 16);
  encode.one_hot(degree, 6);
  encode.number(charge);
  encode.number(radicals);
  encode.one_hot(hybridisation, 6);
  encode.number(aromatic);
  encode.one_hot(hydrogens, 5);
  for (const auto bit : {kCipR, kCipS, kPossibleCentre}) encode.flag((stereo & bit) != 0);
  return result;
}

std::array<float, kBondFeatures> BondType::features() const {
  std::array<float, kBondFeatures> result{};
  Encoder encode(result.data());
  encode.one_hot(order, 4);
  encode.number(conjugated);
  encode.number(in_ring);
  encode.one_hot(stereo, 4);
  return result;
}

}  // namespace mogat
