#include "core/metrics.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace mogat {

Metrics score(std::span<const double> measured, std::span<const double> predicted) {
  double count = 0;
  double total = 0;
  for (const double value : measured) {
    if (std::isnan(value)) continue;
    count += 1;
    total += value;
  }
  double squares = 0;
  double absolutes = 0;
  double spread = 0;
  for (std::size_t i = 0; i < measured.size(); ++i) {
    if (std::isnan(measured[i])) continue;
    const double error = predicted[i] - measured[i];
    squares += error * error;
    absolutes += std::abs(error);
    spread += (measured[i] - total / count) * (measured[i] - total / count);
  }
  return {.rmse = std::sqrt(squares / count),
          .r2 = spread > 0 ? 1 - squares / spread : std::numeric_limits<double>::quiet_NaN(),
          .mae = absolutes / count};
}

double selection_loss(const Targets& measured, const Targets& predicted, const Scaling& training) {
  if (measured.columns == 1) return score(measured.values, predicted.values).rmse;
  double total = 0;
  double scored = 0;
  for (std::size_t c = 0; c < measured.columns; ++c) {
    const auto column = measured.column(c);
    if (std::ranges::all_of(column, [](double value) { return std::isnan(value); })) continue;
    total += score(column, predicted.column(c)).rmse / training.deviation[c];
    scored += 1;
  }
  return total / scored;
}

}  // namespace mogat
