#pragma once

#include <cstdint>
#include <vector>

#include "graph/molecule.hpp"
#include "graph/plan.hpp"

namespace mogat {

// Molecules as a network reads them: the rows of each level of its plan, and what each row reads.
struct Wiring {
  struct Level {
    std::int32_t rows = 0;
    std::vector<float> features;  // [rows, feature_width]
  };
  // Row r reads row index[e] of the lower level count[e] times, for offsets[r] <= e < offsets[r+1].
  struct Links {
    std::vector<std::int32_t> offsets = {0};
    std::vector<std::int32_t> index;
    std::vector<float> count;

    void end_row() { offsets.push_back(static_cast<std::int32_t>(index.size())); }
  };

  explicit Wiring(const Plan& plan) : levels(plan.levels().size()), links(plan.links().size()) {}

  std::vector<Level> levels;  // by LevelId; kMolecules has a row for each molecule, in order
  std::vector<Links> links;   // by LinkId
};

enum class Sharing {
  environments,  // items that read the same rows have one row
  none,          // each item has its own row, in the molecules' order
};

Wiring wire(const Plan& plan, const Molecules& molecules, Sharing sharing = Sharing::environments);

}  // namespace mogat
