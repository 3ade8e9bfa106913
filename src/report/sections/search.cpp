#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <set>

#include "core/error.hpp"
#include "report/sections/sections.hpp"

namespace mogat::report {
namespace {

using store::FinishedJob;
using Jobs = std::vector<const FinishedJob*>;

constexpr std::size_t kMostPoints = 600;  // of a panel
constexpr std::size_t kFewestTrials = 12;
constexpr std::size_t kAmpleTrials = 50;
constexpr std::size_t kMostBins = 5;
constexpr std::size_t kMostListed = 5;

// Text stands at its place among the choices.
double position(const Hyperparameter& parameter, const Config& config) {
  const auto& value = config.values.at(parameter.key);
  if (const auto* text = std::get_if<std::string>(&value)) {
    return 1.0 * (std::ranges::find(parameter.choices, *text) - parameter.choices.begin());
  }
  const auto* real = std::get_if<double>(&value);
  return real != nullptr ? *real : 1.0 * std::get<std::int64_t>(value);
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// The trials of one model that can be compared with each other. Halving promotes only good ones,
// so these are the fits of the length that has the most. Splits differ in difficulty, so each
// trial is measured against the others of its own split.
struct Trials {
  int epochs = 0;
  Jobs jobs;
  std::vector<double> relative;  // RMSE over the split's median
  std::vector<double> rank;      // in (0, 1); a trial that diverged weighs no more than a poor one

  explicit Trials(const Jobs& succeeded) {
    std::map<int, Jobs> by_length;
    for (const auto* job : succeeded) by_length[job->key.max_epochs].push_back(job);
    std::map<int, Jobs> by_split;
    for (const auto& [length, fits] : by_length) {
      if (fits.size() >= jobs.size()) std::tie(epochs, jobs) = std::tie(length, fits);
    }
    for (const auto* job : std::exchange(jobs, {})) by_split[job->key.search.split].push_back(job);
    for (const auto& [split, fits] : by_split) {
      std::vector<double> rmse;
      for (const auto* job : fits) rmse.push_back(job->outcome.valid_rmse);
      const double middle = median(rmse);
      for (const double value : rmse) relative.push_back(value / middle);
      for (const double place : ranks(rmse)) rank.push_back((place - 0.5) / std::ssize(rmse));
      jobs.insert(jobs.end(), fits.begin(), fits.end());
    }
  }

  // The share of the variance in rank that this hyperparameter explains by itself.
  double importance(const Hyperparameter& parameter) const {
    if (jobs.size() < kFewestTrials) return store::kAbsent;
    std::vector<double> positions;
    for (const auto* job : jobs) positions.push_back(position(parameter, job->config));
    std::vector<std::vector<double>> bins(std::min(kMostBins, jobs.size() / 4));
    for (std::size_t i = 0; const double place : ranks(positions)) {
      const double share = (place - 0.5) / std::ssize(jobs);
      bins[static_cast<std::size_t>(share * std::ssize(bins))].push_back(rank[i++]);
    }
    return explained_share(bins);
  }
};

// The mean over splits of the best full fit among the first trials.
Series progress(const store::ModelResult& model, const Jobs& succeeded, int epochs) {
  std::map<int, Jobs> by_trial;
  std::set<int> splits;
  for (const auto* job : succeeded) {
    auto& fits = by_trial[job->key.trial];
    if (job->key.max_epochs != epochs) continue;
    fits.push_back(job);
    splits.insert(job->key.search.split);
  }
  Series line{
      .mark = Mark::kSteps, .colour = model_colour(model.name), .legend = model_label(model.name)};
  std::map<int, double> best;
  for (const auto& [trial, fits] : by_trial) {
    for (const auto* job : fits) {
      auto& least = best.try_emplace(job->key.search.split, job->outcome.valid_rmse).first->second;
      least = std::min(least, job->outcome.valid_rmse);
    }
    if (best.empty() || best.size() < splits.size()) continue;
    double total = 0;
    for (const auto& [split, rmse] : best) total += rmse;
    line.x.push_back(trial + 1);
    line.y.push_back(total / std::ssize(best));
  }
  return line;
}

Figure setting_figure(const store::Table& table, const store::ModelSpace& model,
                      const Trials& trials) {
  Figure figure{
      .name = file_name(table, model.name + "-search"),
      .caption = std::format(
          "{} on {}: the validation RMSE of {}{}, each relative to the median of its split.",
          model_label(model.name), dataset_label(table), counted(std::ssize(trials.jobs), "trial"),
          model.network ? " of at most " + counted(trials.epochs, "epoch") : ""),
      .columns = 4,
      .aspect = 0.75};
  const auto step = 1 + (trials.jobs.size() - 1) / kMostPoints;
  if (trials.jobs.size() >= kFewestTrials && trials.jobs.size() < kAmpleTrials)
    figure.caption += " With so few trials, the importances are rough.";
  if (step > 1) figure.caption += std::format(" One trial in {} is shown.", step);
  for (const auto& parameter : model.space.hyperparameters) {
    if (!parameter.search) continue;
    Series points{.colour = model_colour(model.name)};
    for (std::size_t i = 0; i < trials.jobs.size(); i += step) {
      const auto& job = *trials.jobs[i];
      points.x.push_back(position(parameter, job.config));
      points.y.push_back(trials.relative[i]);
      points.notes.push_back(
          std::format("Split {}, trial {}", job.key.search.split, job.key.trial));
    }
    const double importance = trials.importance(parameter);
    figure.panels.push_back({std::isnan(importance) ? "" : "Importance " + Digits(2)(importance),
                             "",
                             {parameter.key, parameter.search->log, {}, parameter.choices},
                             {"Relative RMSE", /*log=*/true},
                             {points}});
  }
  if (figure.panels.size() == 5 || figure.panels.size() == 6) figure.columns = 3;
  return figure;
}

Cell chosen_cell(const Hyperparameter& parameter, const store::ModelResult& model) {
  std::vector<std::string> shown;
  std::vector<std::string> data;
  std::vector<double> positions;
  for (const auto& search : model.splits) {
    if (!search.chosen) continue;
    const auto& config = search.chosen->job.config;
    shown.push_back(brief(config.values.at(parameter.key)));
    data.push_back(to_string(config.values.at(parameter.key)));
    positions.push_back(position(parameter, config));
  }
  if (shown.size() <= kMostListed || !parameter.choices.empty())
    return {join(shown), {join(data, " ")}};
  const auto [least, most] = std::ranges::minmax(positions);
  return {std::format("{} ({} to {})", brief(median(positions)), brief(least), brief(most)),
          {join(data, " ")}};
}

void add_settings(const store::ModelSpace& space, const store::ModelResult& model,
                  const Trials& trials, Table& table) {
  bool first = true;
  for (const auto& parameter : space.space.hyperparameters) {
    if (!parameter.search) continue;
    const auto [low, high, log] = *parameter.search;
    auto name = model_cell(model.name);
    if (!std::exchange(first, false)) name.text.clear();
    table.rows.push_back({name,
                          {parameter.key},
                          {std::format("{} to {}{}", brief(low), brief(high), log ? ", log" : ""),
                           {exact(low), exact(high), log ? "true" : "false"}},
                          {brief(parameter.standard), {to_string(parameter.standard)}},
                          chosen_cell(parameter, model),
                          Digits(2).cell(trials.importance(parameter))});
  }
}

}  // namespace

Section search_section(const store::Study& study, const store::DatasetResult& dataset,
                       std::span<const FinishedJob> jobs) {
  const auto& data = dataset.table;
  Table settings{
      file_name(data, "settings"),
      std::format("Search ranges on {}, and the settings chosen {}. Importance is the share of the "
                  "variance in the trials' ranks that a setting explains by itself.",
                  dataset_label(data),
                  data.splits.size() <= kMostListed ? "on each split"
                                                    : "(median and range over the splits)"),
      {model_column(),
       {"Setting", {"setting"}, Align::kLeft},
       {"Range", {"low", "high", "log"}, Align::kLeft},
       {"Default", {"default"}},
       {"Chosen", {"chosen"}, Align::kWrap},
       {"Importance", {"importance"}}}};
  Panel best{"", "", {"Trials"}, {validation_title(data)}};
  std::vector<Block> figures;
  for (std::size_t m = 0; m < study.models.size(); ++m) {
    Jobs succeeded;
    for (const auto& job : jobs) {
      if (job.key.search.model == study.models[m].name && !job.outcome.failed())
        succeeded.push_back(&job);
    }
    if (std::ranges::all_of(succeeded, [](const auto* job) { return job->key.trial == 0; }))
      continue;
    const Trials trials(succeeded);
    best.series.push_back(progress(dataset.models[m], succeeded, study.epochs));
    add_settings(study.models[m], dataset.models[m], trials, settings);
    figures.emplace_back(setting_figure(data, study.models[m], trials));
    std::get<Figure>(figures.back()).folded = figures.size() > 1;
  }
  if (figures.empty())
    return {"Search", {Paragraph{"Only the default settings have results."}, settings}};
  const Figure curves{
      .name = file_name(data, "search"),
      .caption = std::format("The best validation RMSE on {} against the trials spent, as a mean "
                             "over the splits. The first trial has the default settings.",
                             dataset_label(data)),
      .columns = 1,
      .aspect = 0.5,
      .panels = {best}};
  Section section{"Search", {curves, settings}};
  section.blocks.insert(section.blocks.end(), figures.begin(), figures.end());
  return section;
}

}  // namespace mogat::report
