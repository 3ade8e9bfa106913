#pragma once

#include <cstdint>
#include <span>

#include "graph/dataset.hpp"

// `groups` has a key for each molecule, and equal keys stay in one part. Split number `index`
// depends only on the seed and the keys: not on their order, the targets, or the other splits.
// Both functions throw InputError when there are too few groups to fill every part.
namespace mogat {

inline constexpr int kFolds = 5;
inline constexpr int kMaxSplits = 1000;

// 80% train, 10% valid and 10% test. A group that is larger than a part goes to training.
Split holdout_split(std::span<const std::uint64_t> groups, std::uint64_t seed, int index);

// Fold `index % kFolds` of repeat `index / kFolds` is the test part, so that each repeat tests
// every molecule once. Validation takes 10% of all rows from the other folds.
Split fold_split(std::span<const std::uint64_t> groups, std::uint64_t seed, int index);

}  // namespace mogat
