#pragma once

#include <span>

#include "core/targets.hpp"

namespace mogat {

struct Metrics {
  double rmse;
  double r2;  // NaN when the measured values do not vary
  double mae;

  static void fields(auto& self, auto& archive) { archive(self.rmse, self.r2, self.mae); }
};

// Over the rows whose measured value is no gap. All NaN when there is none.
Metrics score(std::span<const double> measured, std::span<const double> predicted);

// The one figure that stopping and selection minimise. For one target it is the RMSE. For several
// it is the mean of their RMSEs, each in training deviations, so that no unit outweighs another.
double selection_loss(const Targets& measured, const Targets& predicted, const Scaling& training);

}  // namespace mogat
