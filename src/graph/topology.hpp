#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "graph/molecule.hpp"
#include "graph/plan.hpp"

namespace mogat {

struct PairType {
  static constexpr std::uint32_t kFar = kPairFeatures - kBondFeatures + 1;

  BondType bond;                  // where the distance is 1
  std::uint32_t distance = kFar;  // in bonds, at most kFar

  std::array<float, kPairFeatures> features() const;
};

// Numbers the items of one molecule. Bond i runs forward as 2i and back as 2i + 1, and the pair
// u->v is v * atoms + u.
class Topology {
 public:
  // Reuses the memory of the molecule before.
  void assign(const Molecule& molecule);

  int count(Items items) const;
  std::vector<PairType> pair_types() const;

  // Calls visit(other) for each item that `item` reads.
  void follow(Items items, int item, Via via, const auto& visit) const {
    switch (via) {
      case Via::self:
        return visit(item);
      case Via::source:
        return visit(items == Items::bonds ? source(item) : item % atoms_);
      case Via::target:
        return visit(items == Items::bonds ? source(item ^ 1) : item / atoms_);
      case Via::members:
        for (int atom = 0; atom < atoms_; ++atom) visit(atom);
        return;
      case Via::neighbours:
        for (const int bond : incoming(item)) visit(source(bond));
        return;
      case Via::incoming:
        for (const int bond : incoming(item)) visit(bond);
        return;
      case Via::partners:
        for (int atom = 0; atom < atoms_; ++atom) visit(item * atoms_ + atom);
        return;
      case Via::upstream:
        for (const int bond : incoming(source(item))) {
          if (bond != (item ^ 1)) visit(bond);
        }
    }
  }

 private:
  int source(int bond) const {
    return bond % 2 == 0 ? bonds_[bond / 2].begin : bonds_[bond / 2].end;
  }
  std::span<const int> incoming(int atom) const {
    return {incoming_.data() + starts_[atom], incoming_.data() + starts_[atom + 1]};
  }

  int atoms_ = 0;
  std::span<const Bond> bonds_;
  std::vector<int> starts_;
  std::vector<int> incoming_;
};

}  // namespace mogat
