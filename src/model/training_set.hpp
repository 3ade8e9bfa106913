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
  // The molecules that have one bit: listed where they are few, and else flagged, to add in
  // vectors.
  struct Holders {
    std::vector<std::uint32_t> list;
    std::vector<std::uint16_t> flags;
  };

  std::vector<std::string> smiles_;
  std::vector<std::uint16_t> bit_counts_;
  // A molecule sets one bit in forty, so going by bit visits far fewer words than comparing whole
  // fingerprints would.
  std::vector<Holders> holders_;
  std::unordered_set<std::uint64_t> connectivity_;
};

}  // namespace mogat
