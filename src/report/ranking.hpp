#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "report/statistics.hpp"

namespace mogat::report {

using ModelPair = std::pair<std::size_t, std::size_t>;

struct Comparison {
  std::size_t better;  // the model with the lower mean RMSE
  std::size_t worse;
  bool declared;    // before any score was seen
  PairedTest test;  // of RMSE(worse) - RMSE(better)
  double adjusted_p;
  // The level at which this pair alone must pass for its whole family to err only 5% of the time.
  double significance;

  bool significant() const { return adjusted_p < kSignificance; }
};

// The leader is known only after the scores are in, so adjusting just its own comparisons would
// flatter it. The family is every pair of models but the declared one.
struct Ranking {
  std::vector<std::size_t> order;       // by rising mean RMSE
  std::vector<Comparison> comparisons;  // every pair, in that order, so the leader's come first

  // rmse[model][split], on the same splits.
  static Ranking of(const std::vector<std::vector<double>>& rmse, double overlap,
                    std::optional<ModelPair> declared);

  std::span<const Comparison> against_leader() const;
  // The leader, if it is significantly better than every other model.
  std::optional<std::size_t> winner() const;
};

}  // namespace mogat::report
