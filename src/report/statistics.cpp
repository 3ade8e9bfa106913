#include "report/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/non_central_t.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/tools/roots.hpp>
#include <cmath>
#include <limits>
#include <numeric>
#include <ranges>

namespace mogat::report {
namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
// With this many, 1 / splits is lost beside any usual overlap.
constexpr int kMostSplits = 1000;

using Policy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using StudentT = boost::math::students_t_distribution<double, Policy>;
using NoncentralT = boost::math::non_central_t_distribution<double, Policy>;

double critical_t(int splits, double significance) {
  return quantile(complement(StudentT(splits - 1), significance / 2));
}

// Counts only findings in the right direction.
double power_at(double standard_errors, int splits, double significance) {
  const double critical = critical_t(splits, significance);
  if (standard_errors > 10 * critical) return 1;  // beyond the reach of Boost's series
  return cdf(complement(NoncentralT(splits - 1, standard_errors), critical));
}

std::vector<std::size_t> rising_order(std::span<const double> values) {
  std::vector<std::size_t> order(values.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return values[i]; });
  return order;
}

}  // namespace

Summary summarise(std::span<const double> values) {
  auto present = values | std::views::filter([](double value) { return !std::isnan(value); });
  const auto count = static_cast<double>(std::ranges::distance(present));
  const double mean = std::accumulate(present.begin(), present.end(), 0.0) / count;
  double squares = 0;
  for (const double value : present) squares += (value - mean) * (value - mean);
  return {.mean = mean, .deviation = count > 1 ? std::sqrt(squares / (count - 1)) : kNaN};
}

PairedTest PairedTest::of(std::span<const double> differences, double overlap) {
  return {static_cast<int>(differences.size()), overlap, summarise(differences)};
}

bool PairedTest::possible() const {
  // Equal differences leave a deviation of rounding error, which would make any gap certain.
  return std::isfinite(overlap) && difference.deviation > 1e-9 * std::abs(difference.mean);
}

double PairedTest::standard_error() const {
  return possible() ? difference.deviation * std::sqrt(1.0 / splits + overlap) : kNaN;
}

double PairedTest::p_value() const {
  if (!possible()) return kNaN;
  return 2 * cdf(complement(StudentT(splits - 1), std::abs(difference.mean) / standard_error()));
}

Interval PairedTest::interval(double significance) const {
  if (!possible()) return {kNaN, kNaN};
  const double margin = critical_t(splits, significance) * standard_error();
  return {difference.mean - margin, difference.mean + margin};
}

double PairedTest::effect_size() const {
  return possible() ? difference.mean / difference.deviation : kNaN;
}

double PairedTest::power(double significance) const {
  if (!possible()) return kNaN;
  return power_at(std::abs(difference.mean) / standard_error(), splits, significance);
}

double PairedTest::detectable_gap(double significance) const {
  if (!possible()) return kNaN;
  const auto shortfall = [&](double gap) { return power_at(gap, splits, significance) - kPower; };
  const double critical = critical_t(splits, significance);
  const auto bracket = boost::math::tools::bisect(shortfall, critical, 2 * critical,
                                                  boost::math::tools::eps_tolerance<double>(24));
  return bracket.second * standard_error();
}

std::optional<int> PairedTest::splits_needed(double significance) const {
  if (!possible()) return std::nullopt;
  const auto counts = std::views::iota(2, kMostSplits + 1);
  const auto enough = std::ranges::partition_point(counts, [&](int count) {
    return PairedTest{count, overlap, difference}.power(significance) < kPower;
  });
  return enough == counts.end() ? std::nullopt : std::optional(*enough);
}

std::vector<double> holm(std::span<const double> p_values) {
  std::vector<double> known(p_values.begin(), p_values.end());
  std::ranges::replace_if(known, [](double p) { return std::isnan(p); }, 1.0);
  std::vector<double> adjusted(known.size());
  auto remaining = static_cast<double>(known.size());
  double floor = 0;
  for (const auto i : rising_order(known)) {
    floor = std::clamp(known[i] * remaining--, floor, 1.0);
    adjusted[i] = std::isnan(p_values[i]) ? kNaN : floor;
  }
  return adjusted;
}

std::vector<double> ranks(std::span<const double> values) {
  const auto order = rising_order(values);
  std::vector<double> result(values.size());
  for (std::size_t first = 0, end = 1; first < order.size(); first = end++) {
    while (end < order.size() && values[order[end]] == values[order[first]]) ++end;
    for (auto i = first; i < end; ++i) result[order[i]] = static_cast<double>(first + end + 1) / 2;
  }
  return result;
}

double spearman(std::span<const double> x, std::span<const double> y) {
  const auto rank_x = ranks(x);
  const auto rank_y = ranks(y);
  const auto [middle, deviation_x] = summarise(rank_x);
  double products = 0;
  for (std::size_t i = 0; i < x.size(); ++i)
    products += (rank_x[i] - middle) * (rank_y[i] - middle);
  return products / (static_cast<double>(x.size()) - 1) / deviation_x / summarise(rank_y).deviation;
}

double explained_share(const std::vector<std::vector<double>>& groups) {
  std::vector<double> all;
  double within = 0;
  double freedom = 0;
  for (const auto& group : groups) {
    all.insert(all.end(), group.begin(), group.end());
    if (group.size() < 2) continue;
    const auto others = static_cast<double>(group.size() - 1);
    within += others * std::pow(summarise(group).deviation, 2);
    freedom += others;
  }
  const double share = 1 - within / freedom / std::pow(summarise(all).deviation, 2);
  return share < 0 ? 0 : share;
}

}  // namespace mogat::report
