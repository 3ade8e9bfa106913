#pragma once

#include <cstdint>
#include <string>
#include <unordered_set>
#include <vector>

#include "model/model_file.hpp"

namespace mogat {

struct Neighbour {
  std::string_view smiles;  // lives as long as its TrainingSet
  double similarity = 0;    // Tanimoto, of Morgan bits
};

// How a new molecule stands to those that a model has learnt from.
class TrainingSet {
 public:
  explicit TrainingSet(const std::vector<TrainingMolecule>& molecules);

  Neighbour nearest(const Molecule& molecule) const;
  // By chem::connectivity_key, so a stereoisomer of a training molecule counts as seen.
  bool contains(std::uint64_t connectivity) const { return connectivity_.contains(connectivity); }

 private:
  std::vector<std::string> smiles_;
  std::vector<std::uint16_t> bit_counts_;
  // For each bit, the molecules that have it. A molecule sets one bit in forty, so this visits far
  // fewer words than comparing whole fingerprints would.
  std::vector<std::vector<std::uint32_t>> holders_;
  std::unordered_set<std::uint64_t> connectivity_;
};

}  // namespace mogat
