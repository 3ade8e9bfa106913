#include <algorithm>
#include <cmath>
#include <format>

#include "core/error.hpp"
#include "report/sections/sections.hpp"

namespace mogat::report {
namespace {

Table facts(std::string name, std::string caption) {
  return {std::move(name),
          std::move(caption),
          {{"Item", {"item"}, Align::kLeft}, {"Value", {"value"}, Align::kWrap}}};
}

void add_fact(Table& table, std::string item, std::string value) {
  table.rows.push_back({{std::move(item)}, {std::move(value)}});
}

// "902", or "900 to 904" if the splits differ.
std::string part_size(const store::Table& table, std::vector<std::int32_t> store::Parts::* part) {
  const auto [least, most] = std::ranges::minmax(
      table.splits, {}, [&](const store::Parts& parts) { return (parts.*part).size(); });
  const auto low = count_cell(std::ssize(least.*part)).text;
  const auto high = count_cell(std::ssize(most.*part)).text;
  return low == high ? low : low + " to " + high;
}

Table failure_table(const store::Results& results) {
  Table table{"failures",
              "Failed trials. Each counts against its model's budget.",
              {{"Dataset", {"dataset"}, Align::kLeft},
               model_column(),
               {"Split", {"split"}},
               {"Trial", {"trial"}},
               {"Cause", {"cause", "settings"}, Align::kWrap}}};
  for (const auto& [key, config, outcome] : results.jobs) {
    if (!outcome.failed()) continue;
    table.rows.push_back({{key.search.dataset},
                          model_cell(key.search.model),
                          count_cell(key.search.split),
                          count_cell(key.trial),
                          {outcome.failure, {outcome.failure, join(config.assignments(), ",")}}});
  }
  return table;
}

Table study_table(const store::Results& results) {
  const auto& study = results.study;
  auto table = facts("study", "The study's settings.");
  add_fact(table, "Seed", std::to_string(study.seed));
  add_fact(table, "Trials a search", std::to_string(study.trials));
  add_fact(table, "Most epochs", std::to_string(study.epochs));
  add_fact(table, "Sampler", study.sampler);
  add_fact(table, "Pruner", study.pruner);
  add_fact(table, "Declared comparison", join(study.comparison, " against "));
  for (const auto& model : study.models) {
    std::vector<std::string> fixed;
    for (const auto& parameter : model.space.hyperparameters) {
      if (!parameter.search) fixed.push_back(parameter.key + "=" + to_string(parameter.standard));
    }
    if (!fixed.empty()) add_fact(table, "Fixed for " + model_label(model.name), join(fixed));
  }
  for (const auto& dataset : results.datasets) {
    add_fact(table, "Digest of " + dataset_label(dataset.table), dataset.table.digest);
  }
  double seconds = 0;
  for (const auto& job : results.jobs) seconds += job.outcome.seconds;
  add_fact(table, "Seconds in all fits", brief(seconds));
  return table;
}

Table run_table(const std::vector<store::Run>& runs) {
  auto table = facts("runs", "Each start of the study, with its software and hardware.");
  const auto described = [](const std::map<std::string, std::string>& items) {
    std::vector<std::string> parts;
    parts.reserve(items.size());
    for (const auto& [item, value] : items) parts.push_back(std::format("{}: {}", item, value));
    return join(parts, "; ");
  };
  const store::Run* last = nullptr;
  for (const auto& run : runs) {
    add_fact(table, last == nullptr ? "Started" : "Resumed",
             run.started + ", on " + counted(run.ranks, "rank"));
    add_fact(table, "Command", run.command);
    if (last == nullptr || last->versions != run.versions)
      add_fact(table, "Versions", described(run.versions));
    if (last == nullptr || last->hardware != run.hardware)
      add_fact(table, "Hardware", described(run.hardware));
    last = &run;
  }
  return table;
}

void warn_of_searches(const store::DatasetResult& dataset, std::vector<std::string>& warnings) {
  std::vector<std::string> open;
  std::vector<std::string> barren;
  for (const auto& [name, splits] : dataset.models) {
    const auto note = [&](std::vector<std::string>& list, auto condition) {
      const auto count = std::ranges::count_if(splits, condition);
      if (count == 0) return;
      list.push_back(std::format("{} on {} of {}", model_label(name), count,
                                 counted(std::ssize(splits), "split")));
    };
    note(open, [](const store::SearchResult& search) { return !search.finished; });
    note(barren,
         [](const store::SearchResult& search) { return search.finished && !search.chosen; });
  }
  const auto label = dataset_label(dataset.table);
  if (!open.empty())
    warnings.push_back(std::format("{}: still to be searched are {}.", label, listed(open)));
  if (!barren.empty()) {
    warnings.push_back(std::format("{}: every full fit failed for {}.", label, listed(barren)));
  }
}

}  // namespace

Section data_section(const store::Table& table) {
  const auto label = dataset_label(table);
  auto data = facts(file_name(table, "data"), std::format("The data of {}.", label));
  add_fact(data, "Molecules", count_cell(std::ssize(table.smiles)).text);
  add_fact(data, "Rows left out", count_cell(std::ssize(table.left_out_lines)).text);
  for (std::size_t target = 0; target < table.target_names.size(); ++target) {
    auto values = table.measured.column(target);
    std::erase_if(values, [](double value) { return std::isnan(value); });
    const auto spread = summarise(values);
    add_fact(data, table.target_names.size() == 1 ? "Target" : std::format("Target {}", target + 1),
             std::format("{}: {}, {}", with_unit(table.target_names[target], table.units[target]),
                         counted(std::ssize(values), "value"),
                         Digits::for_size(spread.deviation)(spread)));
  }
  add_fact(data, "Splits", std::format("{}, {}", table.splits.size(), table.split_kind));
  add_fact(data, "Training rows", part_size(table, &store::Parts::train));
  add_fact(data, "Validation rows", part_size(table, &store::Parts::valid));
  add_fact(data, "Test rows", part_size(table, &store::Parts::test));

  Table left_out{file_name(table, "left-out"),
                 std::format("Rows of {} that were left out.", label),
                 {{"Line", {"line"}}, {"Cause", {"cause"}, Align::kWrap}}};
  for (std::size_t i = 0; i < table.left_out_lines.size(); ++i) {
    left_out.rows.push_back({count_cell(table.left_out_lines[i]), {table.left_out_causes.at(i)}});
  }
  return {"Data", {data, left_out}};
}

Chapter record_chapter(const store::Results& results) {
  Section failures{"Failed trials"};
  const auto table = failure_table(results);
  if (table.rows.empty()) failures.blocks.emplace_back(Paragraph{"No trial failed."});
  failures.blocks.emplace_back(table);
  return {"The run", {failures, {"To repeat it", {run_table(results.runs), study_table(results)}}}};
}

std::vector<std::string> warnings(const store::Results& results) {
  std::vector<std::string> found;
  if (!results.finished()) {
    found.push_back(std::format("The study is unfinished: {} of {} have ended.",
                                count_cell(std::ssize(results.jobs)).text,
                                counted(results.planned_jobs, "job")));
  }
  for (const auto& dataset : results.datasets) {
    warn_of_searches(dataset, found);
    if (const auto rows = std::ssize(dataset.table.left_out_lines); rows > 0) {
      found.push_back(std::format("{}: the study left out {} of the input.",
                                  dataset_label(dataset.table), counted(rows, "row")));
    }
  }
  const auto failed =
      std::ranges::count_if(results.jobs, [](const auto& job) { return job.outcome.failed(); });
  if (failed > 0) found.push_back(counted(failed, "job") + " failed.");
  return found;
}

}  // namespace mogat::report
