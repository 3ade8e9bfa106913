#include "report/ranking.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace mogat::report {
namespace {

void adjust(std::vector<Comparison>& comparisons) {
  std::vector<double> family;
  for (const auto& comparison : comparisons) {
    if (!comparison.declared) family.push_back(comparison.test.p_value());
  }
  const auto adjusted = holm(family);
  auto next = adjusted.begin();
  for (auto& comparison : comparisons) {
    comparison.adjusted_p = comparison.declared ? comparison.test.p_value() : *next++;
    comparison.significance =
        comparison.declared ? kSignificance : kSignificance / static_cast<double>(family.size());
  }
}

}  // namespace

Ranking Ranking::of(const std::vector<std::vector<double>>& rmse, double overlap,
                    std::optional<ModelPair> declared) {
  Ranking ranking;
  auto& order = ranking.order;
  order.resize(rmse.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t m) { return summarise(rmse[m]).mean; });

  for (auto better = order.begin(); better != order.end(); ++better) {
    for (auto worse = better + 1; worse != order.end(); ++worse) {
      std::vector<double> differences(rmse[*worse].size());
      std::ranges::transform(rmse[*worse], rmse[*better], differences.begin(), std::minus());
      ranking.comparisons.push_back({.better = *better,
                                     .worse = *worse,
                                     .declared = declared == ModelPair(*better, *worse) ||
                                                 declared == ModelPair(*worse, *better),
                                     .test = PairedTest::of(differences, overlap)});
    }
  }
  adjust(ranking.comparisons);
  return ranking;
}

std::span<const Comparison> Ranking::against_leader() const {
  return std::span(comparisons).first(order.empty() ? 0 : order.size() - 1);
}

std::optional<std::size_t> Ranking::winner() const {
  if (comparisons.empty() || !std::ranges::all_of(against_leader(), &Comparison::significant)) {
    return std::nullopt;
  }
  return order.front();
}

}  // namespace mogat::report
