#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace mogat {

inline constexpr int kCoveragePercent = 90;
// With fewer, not even the largest residual covers that share of new molecules.
inline constexpr int kFewestResiduals = kCoveragePercent / (100 - kCoveragePercent);

struct Calibration {
  int molecules = 0;                 // distinct, with a residual
  std::optional<double> half_width;  // absent with too few of them
};

// Split conformal prediction. `rows` names the molecule behind each residual; NaN marks a gap.
Calibration calibrate(std::span<const double> residuals, std::span<const std::int32_t> rows);

}  // namespace mogat
