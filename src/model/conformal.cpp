#include "model/conformal.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

namespace mogat {

Calibration calibrate(std::span<const double> residuals, std::span<const std::int32_t> rows,
                      std::span<const double> disagreements) {
  Calibration calibration;
  for (const double d : disagreements) calibration.mean_disagreement += d / disagreements.size();
  std::vector<double> errors;
  std::set<std::int32_t> distinct;
  for (std::size_t i = 0; i < residuals.size(); ++i) {
    const double error =
        residuals[i] / calibration.widening(disagreements.empty() ? 0 : disagreements[i]);
    if (std::isnan(error)) continue;
    errors.push_back(std::abs(error));
    distinct.insert(rows[i]);
  }
  const auto n = distinct.size();
  calibration.molecules = static_cast<int>(n);
  if (n < kFewestResiduals) return calibration;
  // The quantile is ceil(0.9 (n + 1)) / n. A molecule that several splits tested adds to the
  // residuals but not to n, since its errors are nearly the same each time.
  const auto ceiling = [](std::size_t above, std::size_t below) {
    return (above + below - 1) / below;
  };
  const auto rank = ceiling(ceiling(kCoveragePercent * (n + 1), 100) * errors.size(), n);
  std::ranges::sort(errors);
  calibration.half_width = errors[rank - 1];
  return calibration;
}

}  // namespace mogat
