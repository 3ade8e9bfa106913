#include <algorithm>
#include <cmath>
#include <format>

#include "core/error.hpp"
#include "report/sections/sections.hpp"

namespace mogat::report {
namespace {

using store::Outcome;

constexpr std::size_t kMostTrialPoints = 400;  // of one model

// On the entry's splits. NaN where the defaults failed.
std::vector<double> default_rmse(const Standings& standings, const Entry& entry) {
  std::vector<double> rmse;
  for (const int split : entry.splits) {
    const auto& untuned = entry.model->splits[split].untuned;
    rmse.push_back(untuned ? untuned->scores[standings.target].rmse : store::kAbsent);
  }
  return rmse;
}

bool complete(const std::vector<double>& values) {
  return std::ranges::none_of(values, [](double value) { return std::isnan(value); });
}

double mean_cost(const Entry& entry, double Outcome::* cost) {
  return summarise(entry.each([&](const auto& tested) { return tested.job.outcome.*cost; })).mean;
}

double default_flops(const Entry& entry) {
  std::vector<double> flops;
  for (const auto& search : entry.model->splits) {
    if (search.untuned) flops.push_back(search.untuned->job.outcome.flops);
  }
  return summarise(flops).mean;
}

Table score_table(const Standings& standings) {
  Table table{
      standings.file_name("scores"),
      std::format("{} on {}: mean ± standard deviation over {}. Each split's settings were chosen "
                  "on its own validation rows. Bold marks the first model, and those that are "
                  "not significantly behind it once the number of comparisons is allowed for. "
                  "The blend and any ensembles follow the single models, and are not ranked.{}",
                  with_unit("Test error", standings.unit()), standings.title(),
                  standings.splits_phrase(), standings.finished ? "" : " The study is unfinished."),
      {model_column(),
       {"RMSE", {"rmse", "rmse_sd"}},
       {"RMSE, defaults", {"default_rmse", "default_rmse_sd"}},
       {"R²", {"r2", "r2_sd"}},
       {"MAE", {"mae", "mae_sd"}},
       {"Splits", {"splits"}}}};
  const auto& digits = standings.digits;
  auto entries = standings.entries;
  entries.append_range(standings.combined);
  for (const auto& entry : entries) {
    auto untuned = default_rmse(standings, entry);
    if (!complete(untuned)) untuned.clear();  // a mean over other splits would mislead
    table.rows.push_back({model_cell(entry.name()), digits.cell(summarise(standings.scores(entry))),
                          digits.cell(summarise(untuned)),
                          Digits().cell(summarise(standings.scores(entry, &Metrics::r2))),
                          digits.cell(summarise(standings.scores(entry, &Metrics::mae))),
                          count_cell(std::ssize(entry.splits))});
  }
  table.rows[0][1].strong = true;
  for (const auto& pair : standings.ranking.against_leader()) {
    table.rows[pair.worse][1].strong = !pair.significant();
  }
  return table;
}

Table tuning_table(const Standings& standings) {
  Table table{standings.file_name("tuning"),
              std::format("What tuning gains on {}: test RMSE with the defaults less that with the "
                          "chosen settings. The p-values are adjusted over the rows.{}",
                          standings.title(),
                          standings.approximate() ? " The intervals are approximate." : ""),
              {model_column(),
               {"Defaults", {"default_rmse"}},
               {"Tuned", {"rmse"}},
               {"Gain", {"gain"}},
               {"95% interval", {"low", "high"}},
               {"Adjusted p", {"adjusted_p"}}}};
  const auto& digits = standings.digits;
  std::vector<double> p_values;
  for (const auto& entry : standings.compared()) {
    const auto untuned = default_rmse(standings, entry);
    const auto tuned = standings.scores(entry);
    if (!complete(untuned) || untuned == tuned) continue;
    const auto test = standings.gain(untuned, tuned);
    p_values.push_back(test.p_value());
    table.rows.push_back({model_cell(entry.name()), digits.cell(summarise(untuned).mean),
                          digits.cell(summarise(tuned).mean), digits.cell(test.difference.mean),
                          digits.cell(test.interval())});
  }
  for (auto row = table.rows.begin(); const double p : holm(p_values))
    (row++)->push_back(p_cell(p));
  return table;
}

Series trial_costs(const std::string& model, std::span<const store::FinishedJob> jobs, int epochs) {
  std::vector<const store::FinishedJob*> fits;
  for (const auto& job : jobs) {
    if (job.key.search.model == model && job.key.max_epochs == epochs && !job.outcome.failed()) {
      fits.push_back(&job);
    }
  }
  Series series{.colour = model_colour(model)};
  for (std::size_t i = 0; i < fits.size(); i += 1 + (fits.size() - 1) / kMostTrialPoints) {
    const auto& [key, config, outcome] = *fits[i];
    series.x.push_back(outcome.flops);
    series.y.push_back(outcome.valid_rmse);
    series.notes.push_back(
        std::format("{}, split {}, trial {}", model_label(model), key.search.split, key.trial));
  }
  return series;
}

}  // namespace

Section scores_section(const Standings& standings) {
  return {"Scores",
          {score_table(standings), tuning_table(standings), ensemble_table(standings),
           blend_table(standings), published_table(standings)}};
}

Table cost_table(const Standings& standings) {
  Table table{file_name(*standings.table, "cost"),
              std::format("Cost of the chosen models on {}, as means over the splits. FLOPs are "
                          "those of one molecule's forward pass: nominal for the textbook model, "
                          "executed after sharing work among equal atom environments. A dash "
                          "marks a figure that the model does not have.",
                          dataset_label(*standings.table)),
              {model_column(),
               {"Nominal FLOPs", {"flops"}},
               {"Executed", {"executed_flops"}},
               {"Nominal, defaults", {"default_flops"}},
               {"Parameters", {"parameters"}},
               {"Fit time (s)", {"seconds"}}}};
  for (const auto& entry : standings.entries) {
    const double seconds = mean_cost(entry, &Outcome::seconds);
    table.rows.push_back({model_cell(entry.name()),
                          amount_cell(mean_cost(entry, &Outcome::flops)),
                          amount_cell(mean_cost(entry, &Outcome::executed_flops)),
                          amount_cell(default_flops(entry)),
                          amount_cell(mean_cost(entry, &Outcome::parameters)),
                          {seconds < 0.01 ? "< 0.01" : Digits(2)(seconds), {exact(seconds)}}});
  }
  const auto* mogat = standings.find("mogat");
  const auto* rival = standings.find("attentivefp");
  if (mogat != nullptr && rival != nullptr && default_flops(*mogat) * default_flops(*rival) > 0) {
    table.caption += std::format(
        " With the defaults, MoGAT takes {:.2f} times the nominal FLOPs of AttentiveFP. Lee et al. "
        "give 36.23 M against 33.70 M, or 1.08 times, for settings that they do not state.",
        default_flops(*mogat) / default_flops(*rival));
  }
  return table;
}

Figure cost_figure(const Standings& standings, std::span<const store::FinishedJob> jobs,
                   int epochs) {
  const Axis flops{"Nominal FLOPs a molecule", /*log=*/true};
  Panel chosen{"Chosen settings", "", flops, {with_unit("Test RMSE", standings.unit())}};
  Panel all{"Full-length trials", "", flops, {validation_title(*standings.table), /*log=*/true}};
  std::vector<std::string> without;
  for (const auto& entry : standings.plotted()) {
    const double cost = mean_cost(entry, &Outcome::flops);
    const auto label = model_label(entry.name());
    if (!(cost > 0)) {
      without.push_back(label);
      continue;
    }
    const auto rmse = summarise(standings.scores(entry));
    chosen.series.push_back({.mark = Mark::kEstimates,
                             .colour = model_colour(entry.name()),
                             .legend = label,
                             .x = {cost},
                             .y = {rmse.mean},
                             .y_margin = {rmse.deviation},
                             .notes = {label}});
    all.series.push_back(trial_costs(entry.name(), jobs, epochs));
  }
  if (chosen.series.empty()) return {};
  return {.name = standings.file_name("flops"),
          .caption = std::format(
              "Error against cost on {}. Bars are standard deviations over the splits.{}",
              standings.title(),
              without.empty() ? "" : " There is no FLOP count for " + listed(without) + "."),
          .panels = {chosen, all}};
}

Table split_table(const Standings& standings) {
  Table table{
      standings.file_name("splits"),
      std::format("The trial chosen on each split of {}, and its test scores.", standings.title()),
      {model_column(),
       {"Split", {"split"}},
       {"Trial", {"trial"}},
       {"RMSE", {"rmse"}},
       {"R²", {"r2"}},
       {"MAE", {"mae"}},
       {"Settings", {"settings"}, Align::kWrap}}};
  table.folded = true;
  for (const auto& entry : standings.entries) {
    for (const int split : entry.splits) {
      const auto& [job, predicted, scores] = entry.chosen(split);
      const auto& [rmse, r2, mae] = scores[standings.target];
      std::vector<std::string> settings;
      settings.reserve(job.config.values.size());
      for (const auto& [key, value] : job.config.values)
        settings.push_back(key + "=" + brief(value));
      table.rows.push_back({model_cell(entry.name()),
                            count_cell(split),
                            count_cell(job.key.trial),
                            standings.digits.cell(rmse),
                            Digits().cell(r2),
                            standings.digits.cell(mae),
                            {join(settings), {join(job.config.assignments(), ",")}}});
    }
  }
  return table;
}

}  // namespace mogat::report
