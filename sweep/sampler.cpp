#include "sweep/sampler.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace mogat::sweep {
namespace {

auto searched(const Space& space) {
  return space.hyperparameters |
         std::views::filter([](const auto& parameter) { return parameter.search.has_value(); });
}

// The scale on which a range is sampled evenly.
class Axis {
 public:
  explicit Axis(const Hyperparameter& parameter)
      : range_(*parameter.search),
        whole_(std::holds_alternative<std::int64_t>(parameter.standard)),
        // Rounding would otherwise give the two ends half the chance of the others.
        start_(warp(range_.low - (whole_ ? 0.5 : 0))),
        length_(warp(range_.high + (whole_ ? 0.5 : 0)) - start_) {}

  Value value(double coordinate) const {
    const double x = start_ + length_ * coordinate;
    const double number = std::clamp(range_.log ? std::exp(x) : x, range_.low, range_.high);
    return whole_ ? Value(static_cast<std::int64_t>(std::round(number))) : Value(number);
  }

  double coordinate(const Value& value) const {
    const double number = whole_ ? std::get<std::int64_t>(value) : std::get<double>(value);
    if (length_ == 0) return 0.5;
    return (warp(std::clamp(number, range_.low, range_.high)) - start_) / length_;
  }

 private:
  double warp(double number) const { return range_.log ? std::log(number) : number; }

  Range range_;
  bool whole_;
  double start_;
  double length_;
};

}  // namespace

bool has_ranges(const Space& space) { return !searched(space).empty(); }

Config to_config(const Space& space, const Point& point) {
  auto config = space.configure();
  auto coordinate = point.begin();
  for (const auto& parameter : searched(space)) {
    config.values[parameter.key] = Axis(parameter).value(*coordinate++);
  }
  return config;
}

Point to_point(const Space& space, const Config& config) {
  Point point;
  for (const auto& parameter : searched(space)) {
    point.push_back(Axis(parameter).coordinate(config.values.at(parameter.key)));
  }
  return point;
}

Point random_point(const Space& space, std::uint64_t seed) {
  Point point;
  for (const auto& parameter : searched(space)) {
    point.push_back(Random(derive_seed(seed, parameter.key)).uniform());
  }
  return point;
}

}  // namespace mogat::sweep
