#include <format>

#include "report/sections/sections.hpp"

namespace mogat::report {
namespace {

Table pair_table(const Standings& standings, std::string_view subject, const std::string& opening,
                 std::span<const Comparison> pairs) {
  Table table{
      standings.file_name(subject),
      std::format(
          "{} Differences in {} are paired over {}, with the corrected resampled t-test of Nadeau "
          "and Bengio. Each interval is for its pair alone{}; d is Cohen's effect size for pairs. "
          "Holm's method adjusts the p-values over all pairs of models, except a pair that was "
          "declared beforehand.",
          opening, with_unit("test RMSE", standings.unit()), standings.splits_phrase(),
          standings.approximate() ? ", and is approximate on such splits" : ""),
      {{"Ahead", {"ahead"}, Align::kLeft},
       {"Behind", {"behind", "declared"}, Align::kLeft},
       {"By", {"difference"}},
       {"95% interval", {"low", "high"}},
       {"d", {"effect_size"}},
       {"p", {"p"}},
       {"Adjusted p", {"adjusted_p"}}}};
  for (const auto& pair : pairs) {
    auto behind = model_cell(standings.entries[pair.worse].name());
    behind.data.emplace_back(pair.declared ? "true" : "false");
    if (pair.declared) behind.text += " (declared)";
    auto adjusted = p_cell(pair.adjusted_p);
    adjusted.strong = pair.significant();
    table.rows.push_back({model_cell(standings.entries[pair.better].name()), behind,
                          standings.digits.cell(pair.test.difference.mean),
                          standings.digits.cell(pair.test.interval()),
                          Digits(2).cell(pair.test.effect_size()), p_cell(pair.test.p_value()),
                          adjusted});
  }
  return table;
}

Figure gap_figure(const Standings& standings) {
  const auto entries = standings.plotted();
  if (entries.size() < 2) return {};
  const auto& leader = standings.entries[0].name();
  Panel spread{"Each split, and the mean", "", {with_unit("Test RMSE", standings.unit())}};
  Panel gaps{
      "Behind " + model_label(leader), "", {with_unit("Difference in RMSE", standings.unit())}};
  gaps.series.push_back({.mark = Mark::kGuide, .x = {0, 0}, .y = {-1, 1.0 * std::ssize(entries)}});
  for (double place = 0; const auto& entry : entries) {
    const auto colour = model_colour(entry.name());
    const auto rmse = standings.scores(entry);
    Series splits{.colour = colour, .x = rmse, .y = std::vector(rmse.size(), place)};
    for (const int split : entry.splits) splits.notes.push_back(std::format("Split {}", split));
    spread.series.push_back(splits);
    spread.series.push_back(
        {.mark = Mark::kEstimates, .colour = colour, .x = {summarise(rmse).mean}, .y = {place}});
    spread.y.names.push_back(model_label(entry.name()));
    for (const auto& pair : standings.ranking.against_leader()) {
      if (standings.entries[pair.worse].model != entry.model) continue;
      const double gap = pair.test.difference.mean;
      gaps.series.push_back({.mark = Mark::kEstimates,
                             .colour = colour,
                             .x = {gap},
                             .y = {place},
                             .x_margin = {pair.test.interval().high - gap}});
    }
    ++place;
  }
  gaps.y = spread.y;
  return {.name = standings.file_name("gaps"),
          .caption = std::format(
              "Test RMSE on {}, and each model's paired difference from the leader with its {}95% "
              "interval. Pairing removes the luck of the split, which all models share.",
              standings.title(), standings.approximate() ? "approximate " : ""),
          .aspect = 0.14 + 0.075 * std::ssize(entries),
          .panels = {spread, gaps}};
}

}  // namespace

Section comparison_section(const Standings& standings) {
  const auto& ranking = standings.ranking;
  std::vector<Comparison> main;
  for (const auto& pair : ranking.comparisons) {
    if (pair.better == 0 || pair.declared) main.push_back(pair);
  }
  auto all = pair_table(standings, "pairs", "Every pair of models on " + standings.title() + ".",
                        ranking.comparisons);
  all.folded = true;
  return {"Differences",
          {gap_figure(standings),
           pair_table(standings, "differences",
                      "The leader on " + standings.title() + " against each other model.", main),
           all}};
}

}  // namespace mogat::report
