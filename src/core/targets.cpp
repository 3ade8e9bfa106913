#include "core/targets.hpp"

#include <cmath>
#include <numeric>

namespace mogat {

std::vector<double> Targets::column(std::size_t index) const {
  std::vector<double> result(rows());
  for (std::size_t row = 0; row < result.size(); ++row) result[row] = at(row, index);
  return result;
}

Targets Targets::select(std::span<const std::int32_t> rows) const {
  Targets result{.columns = columns};
  result.values.reserve(rows.size() * columns);
  for (const auto row : rows) {
    for (std::size_t c = 0; c < columns; ++c) result.values.push_back(at(row, c));
  }
  return result;
}

Scaling Scaling::fit(const Targets& targets) {
  Scaling scaling;
  for (std::size_t c = 0; c < targets.columns; ++c) {
    auto known = targets.column(c);
    std::erase_if(known, [](double value) { return std::isnan(value); });
    const double count = known.empty() ? 1 : static_cast<double>(known.size());
    const double mean = std::accumulate(known.begin(), known.end(), 0.0) / count;
    double squares = 0;
    for (const double value : known) squares += (value - mean) * (value - mean);
    scaling.mean.push_back(mean);
    scaling.deviation.push_back(squares > 0 ? std::sqrt(squares / count) : 1);
  }
  return scaling;
}

Targets Scaling::standardise(Targets targets) const {
  for (std::size_t i = 0; i < targets.values.size(); ++i) {
    const auto c = i % targets.columns;
    targets.values[i] = (targets.values[i] - mean[c]) / deviation[c];
  }
  return targets;
}

Targets Scaling::restore(Targets targets) const {
  for (std::size_t i = 0; i < targets.values.size(); ++i) {
    const auto c = i % targets.columns;
    targets.values[i] = targets.values[i] * deviation[c] + mean[c];
  }
  return targets;
}

}  // namespace mogat
