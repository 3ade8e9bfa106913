#include "model/training_set.hpp"

#include <utility>

namespace mogat {

TrainingSet::TrainingSet(const std::vector<TrainingMolecule>& molecules) : holders_(kMorganBits) {
  for (const auto& [smiles, connectivity, bits] : molecules) {
    const auto index = static_cast<std::uint32_t>(smiles_.size());
    for (const auto bit : bits) holders_[bit].list.push_back(index);
    smiles_.push_back(smiles);
    bit_counts_.push_back(static_cast<std::uint16_t>(bits.size()));
    connectivity_.insert(connectivity);
  }
  for (auto& [list, flags] : holders_) {
    if (8 * list.size() < molecules.size()) continue;
    flags.resize(molecules.size());
    for (const auto index : std::exchange(list, {})) flags[index] = 1;
  }
}

Neighbour TrainingSet::nearest(const Molecule& molecule) const {
  std::vector<std::uint16_t> shared(smiles_.size());
  for (const auto on : molecule.morgan) {
    for (const auto index : holders_[on.bit].list) ++shared[index];
    const auto& flags = holders_[on.bit].flags;
#pragma omp simd
    for (std::size_t i = 0; i < flags.size(); ++i) shared[i] += flags[i];
  }
  const auto bits = molecule.morgan.size();
  std::size_t best = 0;
  std::size_t best_shared = 0;
  std::size_t best_either = 1;
  std::size_t too_few = 0;  // to beat the best, even for a molecule with no other bit
  for (std::size_t i = 0; i < shared.size(); ++i) {
    if (shared[i] <= too_few) continue;
    const auto either = bits + bit_counts_[i] - shared[i];
    if (shared[i] * best_either <= best_shared * either) continue;
    best = i;
    best_shared = shared[i];
    best_either = either;
    too_few = bits * best_shared / best_either;
  }
  return {smiles_[best], static_cast<double>(best_shared) / static_cast<double>(best_either)};
}

}  // namespace mogat
