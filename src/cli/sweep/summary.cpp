#include "cli/sweep/summary.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "cli/columns.hpp"
#include "report/statistics.hpp"

namespace mogat::cli {
namespace {

// One value a split; NaN where no fit succeeded.
struct Scores {
  std::string model;
  std::vector<double> rmse;
  std::vector<double> r2;
  std::vector<double> mae;
  std::vector<double> flops;
};

// By rising test RMSE.
std::vector<Scores> ranked(const std::vector<store::ModelResult>& models, std::size_t target) {
  using store::kAbsent;
  std::vector<Scores> rows;
  for (const auto& model : models) {
    auto& row = rows.emplace_back(model.name);
    for (const auto& split : model.splits) {
      const auto& chosen = split.chosen;
      const auto [rmse, r2, mae] =
          chosen ? chosen->scores[target] : Metrics{kAbsent, kAbsent, kAbsent};
      row.rmse.push_back(rmse);
      row.r2.push_back(r2);
      row.mae.push_back(mae);
      row.flops.push_back(chosen ? chosen->job.outcome.flops : kAbsent);
    }
  }
  std::ranges::stable_sort(rows, {}, [](const Scores& row) {
    const double mean = report::summarise(row.rmse).mean;
    return std::isnan(mean) ? HUGE_VAL : mean;
  });
  return rows;
}

// The single models stay apart, as the paper compares them.
std::vector<Scores> scores_of(const store::DatasetResult& dataset, std::size_t target) {
  auto rows = ranked(dataset.models, target);
  rows.append_range(ranked(dataset.combined, target));
  return rows;
}

// Three decimals, or more where a small unit would leave fewer than three figures.
std::string spread(const std::vector<double>& values, bool has_unit) {
  const auto [mean, deviation] = report::summarise(values);
  if (std::isnan(mean)) return "-";
  const int decimals =
      has_unit && mean > 0 ? std::max(3, 2 - static_cast<int>(std::floor(std::log10(mean)))) : 3;
  auto text = std::format("{:.{}f}", mean, decimals);
  if (!std::isnan(deviation)) text += std::format(" ± {:.{}f}", deviation, decimals);
  return text;
}

std::string heading(const store::Table& table, std::size_t target) {
  const auto& unit = table.units[target];
  const auto splits = table.splits.size();
  return std::format("{}: {}{}, {} split{}\n", table.name, table.target_names[target],
                     unit.empty() ? "" : " (" + unit + ")", splits, splits == 1 ? "" : "s");
}

}  // namespace

std::string summary_table(const store::Results& results) {
  std::string text;
  for (const auto& dataset : results.datasets) {
    for (std::size_t target = 0; target < dataset.table.target_names.size(); ++target) {
      std::vector<std::vector<std::string>> cells = {
          {"model", "test RMSE", "test R²", "MFLOPs a molecule"}};
      for (const auto& row : scores_of(dataset, target)) {
        const double flops = report::summarise(row.flops).mean;
        const auto missing =
            std::ranges::count_if(row.rmse, [](double x) { return std::isnan(x); });
        cells.push_back(
            {row.model, spread(row.rmse, true), spread(row.r2, false),
             std::isnan(flops) ? "n/a" : std::format("{:.2f}", flops / 1e6),
             missing == 0 ? "" : std::format("(no score on {} of the splits)", missing)});
      }
      text += '\n' + heading(dataset.table, target) + align_columns(cells);
    }
  }
  return text;
}

nlohmann::ordered_json summary_json(const store::Results& results) {
  auto entries = nlohmann::ordered_json::array();
  for (const auto& dataset : results.datasets) {
    for (std::size_t target = 0; target < dataset.table.target_names.size(); ++target) {
      for (const auto& row : scores_of(dataset, target)) {
        entries.push_back({{"dataset", dataset.table.name},
                           {"target", dataset.table.target_names[target]},
                           {"model", row.model},
                           {"test_rmse", row.rmse},
                           {"test_r2", row.r2},
                           {"test_mae", row.mae},
                           {"flops", row.flops}});
      }
    }
  }
  return entries;
}

}  // namespace mogat::cli
