#include "model/training_set.hpp"

namespace mogat {

TrainingSet::TrainingSet(const std::vector<TrainingMolecule>& molecules) : holders_(kMorganBits) {
  for (const auto& [smiles, connectivity, bits] : molecules) {
    for (const auto bit : bits) holders_[bit].push_back(static_cast<std::uint32_t>(smiles_.size()));
    smiles_.push_back(smiles);
    bit_counts_.push_back(static_cast<std::uint16_t>(bits.size()));
    connectivity_.insert(connectivity);
  }
}

Neighbour TrainingSet::nearest(const Molecule& molecule) const {
  std::vector<std::uint16_t> shared(smiles_.size());
  for (const auto on : molecule.morgan) {
    for (const auto holder : holders_[on.bit]) ++shared[holder];
  }
  std::size_t best = 0;
  std::size_t best_shared = 0;
  std::size_t best_either = 1;
  for (std::size_t i = 0; i < shared.size(); ++i) {
    const auto either = molecule.morgan.size() + bit_counts_[i] - shared[i];
    if (shared[i] * best_either <= best_shared * either) continue;
    best = i;
    best_shared = shared[i];
    best_either = either;
  }
  return {smiles_[best], static_cast<double>(best_shared) / static_cast<double>(best_either)};
}

}  // namespace mogat
