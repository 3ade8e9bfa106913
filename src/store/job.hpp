#pragma once

#include <cstdint>
#include <limits>
#include <string>

#include "core/hyperparameters.hpp"

namespace mogat::store {

// Marks a figure that does not exist, such as the score of a failed job or the FLOPs of trees.
inline constexpr double kAbsent = std::numeric_limits<double>::quiet_NaN();

// The most fits in a search's ensemble, and so the number whose weights a study keeps.
inline constexpr std::size_t kEnsembleSize = 3;

// One model is tuned on one split of one dataset, apart from all others.
struct SearchKey {
  std::string dataset;
  std::string model;
  int split = 0;

  auto operator<=>(const SearchKey&) const = default;
  static void fields(auto& self, auto& archive) { archive(self.dataset, self.model, self.split); }
};

// One fit. Halving fits a promoted trial again, from the start, with a larger `max_epochs`.
struct JobKey {
  SearchKey search;
  int trial = 0;  // trial 0 has the model's defaults
  int max_epochs = 0;

  auto operator<=>(const JobKey&) const = default;
  static void fields(auto& self, auto& archive) {
    archive(self.search, self.trial, self.max_epochs);
  }
};

// How a fit went. It holds nothing of the test rows, so code that selects cannot use them.
struct Outcome {
  std::string failure;  // the cause; empty for a job that succeeded
  int epochs = 0;       // run, which early stopping makes fewer than max_epochs
  // For several targets: the mean of their RMSEs in training deviations, and the mean of their R².
  double valid_rmse = kAbsent;
  double valid_r2 = kAbsent;
  double flops = kAbsent;  // nominal, forward, a molecule
  double executed_flops = kAbsent;
  double parameters = kAbsent;
  double seconds = 0;
  int rank = 0;
  std::string device = "cpu";

  bool failed() const { return !failure.empty(); }
  static void fields(auto& self, auto& archive) {
    archive(self.failure, self.epochs, self.valid_rmse, self.valid_r2, self.flops,
            self.executed_flops, self.parameters, self.seconds, self.rank, self.device);
  }
};

struct FinishedJob {
  JobKey key;
  Config config;
  Outcome outcome;
};

}  // namespace mogat::store
