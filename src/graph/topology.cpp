#include "graph/topology.hpp"

#include <algorithm>
#include <numeric>

namespace mogat {

std::array<float, kPairFeatures> PairType::features() const {
  std::array<float, kPairFeatures> result{};
  if (distance == 1) std::ranges::copy(bond.features(), result.begin());
  for (std::uint32_t k = 1; k < kFar; ++k) result[kBondFeatures + k - 1] = distance <= k ? 1 : 0;
  return result;
}

void Topology::assign(const Molecule& molecule) {
  atoms_ = static_cast<int>(molecule.atoms.size());
  bonds_ = molecule.bonds;
  const int bonds = count(Items::bonds);
  starts_.assign(atoms_ + 1, 0);
  for (int bond = 0; bond < bonds; ++bond) ++starts_[source(bond ^ 1)];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  incoming_.resize(bonds);
  for (int bond = 0; bond < bonds; ++bond) incoming_[--starts_[source(bond ^ 1)]] = bond;
}

int Topology::count(Items items) const {
  if (items == Items::molecules) return 1;
  if (items == Items::bonds) return 2 * static_cast<int>(bonds_.size());
  return items == Items::atoms ? atoms_ : atoms_ * atoms_;
}

std::vector<PairType> Topology::pair_types() const {
  std::vector<PairType> types(count(Items::pairs));
  std::vector<int> reached;
  for (int start = 0; start < atoms_; ++start) {
    PairType* const to = &types[static_cast<std::size_t>(start) * atoms_];
    to[start].distance = 0;
    reached = {start};
    for (std::size_t next = 0; next < reached.size(); ++next) {
      const auto distance = to[reached[next]].distance + 1;
      for (const int bond : incoming(reached[next])) {
        if (to[source(bond)].distance <= distance) continue;
        to[source(bond)] = {distance == 1 ? bonds_[bond / 2].type : BondType{}, distance};
        reached.push_back(source(bond));
      }
    }
  }
  return types;
}

}  // namespace mogat
