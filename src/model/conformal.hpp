#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <span>

namespace mogat {

inline constexpr int kCoveragePercent = 90;
// With fewer, not even the largest residual covers that share of new molecules.
inline constexpr int kFewestResiduals = kCoveragePercent / (100 - kCoveragePercent);

struct Calibration {
  int molecules = 0;                 // distinct, with a residual
  std::optional<double> half_width;  // at the mean disagreement; absent with too few molecules
  double mean_disagreement = 0;

  // The factor on that width, for a molecule on which a model's members have this variance. Half of
  // the error's variance is taken to grow with theirs, and half to be there however they agree.
  double widening(double disagreement) const {
    return mean_disagreement > 0 ? std::sqrt((1 + disagreement / mean_disagreement) / 2) : 1;
  }
};

// Split conformal prediction, of residuals over their widening. `rows` names the molecule behind
// each residual, and NaN marks a gap. `disagreements` is empty, or has one for each.
Calibration calibrate(std::span<const double> residuals, std::span<const std::int32_t> rows,
                      std::span<const double> disagreements = {});

}  // namespace mogat
