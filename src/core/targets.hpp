#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace mogat {

// Measured or predicted values: a row a molecule, a column a property. NaN marks a gap.
struct Targets {
  std::uint64_t columns = 1;
  std::vector<double> values;  // row-major

  std::size_t rows() const { return values.size() / columns; }
  double& at(std::size_t row, std::size_t column) { return values[row * columns + column]; }
  double at(std::size_t row, std::size_t column) const { return values[row * columns + column]; }
  std::vector<double> column(std::size_t index) const;
  Targets select(std::span<const std::int32_t> rows) const;

  bool operator==(const Targets&) const = default;
  static void fields(auto& self, auto& archive) { archive(self.columns, self.values); }
};

// Each column's mean and standard deviation, gaps left out. Fit it on training rows only.
struct Scaling {
  std::vector<double> mean;
  std::vector<double> deviation;  // 1 for a column that does not vary

  static Scaling fit(const Targets& targets);
  Targets standardise(Targets targets) const;
  Targets restore(Targets targets) const;

  static void fields(auto& self, auto& archive) { archive(self.mean, self.deviation); }
};

}  // namespace mogat
