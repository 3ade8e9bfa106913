#include <algorithm>
#include <cmath>
#include <format>
#include <numeric>

#include "core/random.hpp"
#include "draw/picture.hpp"
#include "report/error_distribution.hpp"
#include "report/sections/sections.hpp"

namespace mogat::report {
namespace {

constexpr std::size_t kWorstDrawn = 8;
constexpr std::size_t kWorstAlwaysPlotted = 3;  // of each model
constexpr int kBins = 41;
constexpr int kCurvePoints = 201;

struct Prediction {
  int molecule;
  int split;
  double measured;
  double predicted;

  double error() const { return predicted - measured; }
};

// Every test prediction of one model that has a measured value.
struct Pool {
  Entry entry;
  std::vector<Prediction> predictions;
  std::vector<double> errors;
  std::optional<ErrorDistribution> fit;

  Pool(const Standings& standings, Entry of) : entry(std::move(of)) {
    const auto& table = *standings.table;
    for (const int split : entry.splits) {
      for (std::size_t i = 0; const int molecule : table.splits[split].test) {
        const Prediction prediction{molecule, split, table.measured.at(molecule, standings.target),
                                    entry.chosen(split).predicted.at(i++, standings.target)};
        if (std::isnan(prediction.measured)) continue;
        predictions.push_back(prediction);
        errors.push_back(prediction.error());
      }
    }
    fit = ErrorDistribution::fit(errors);
  }

  // Each molecule at most once.
  std::vector<Prediction> worst(std::size_t count) const {
    auto sorted = predictions;
    std::ranges::stable_sort(sorted, {}, [](const Prediction& p) { return -std::abs(p.error()); });
    std::vector<Prediction> found;
    for (auto next = sorted.begin(); next != sorted.end() && found.size() < count; ++next) {
      if (!std::ranges::contains(found, next->molecule, &Prediction::molecule))
        found.push_back(*next);
    }
    return found;
  }
};

// For each molecule of the table, its place in `hovered`, or -1 if it is not plotted. All models
// show the same molecules: their worst, then a fixed random draw for as long as there is room.
std::vector<int> choose_molecules(const store::Table& table, const std::vector<Pool>& pools,
                                  Hovered& hovered) {
  std::vector<std::size_t> points(table.smiles.size());
  for (const auto& prediction : pools[0].predictions) ++points[prediction.molecule];
  std::vector<int> order(points.size());
  std::ranges::iota(order, 0);
  Random(0).shuffle(order);
  for (const auto& pool : pools) {
    for (const auto& bad : pool.worst(kWorstAlwaysPlotted))
      order.insert(order.begin(), bad.molecule);
  }

  std::vector<int> places(points.size(), -1);
  std::size_t plotted = 0;
  std::size_t letters = 0;
  for (const int molecule : order) {
    if (plotted >= hovered.most_points) break;
    if (points[molecule] == 0 || places[molecule] >= 0) continue;
    if (!hovered.index.contains({&table, molecule})) {
      if (letters >= hovered.most_letters) continue;
      letters += table.smiles[molecule].size();
      hovered.index[{&table, molecule}] = static_cast<int>(hovered.molecules.size());
      hovered.molecules.push_back({table.names[molecule], table.smiles[molecule]});
    }
    places[molecule] = hovered.index.at({&table, molecule});
    plotted += points[molecule];
  }
  return places;
}

int columns_for(std::size_t panels) { return panels == 4 || (panels > 6 && panels != 9) ? 4 : 3; }

Figure parity_figure(const Standings& standings, const std::vector<Pool>& pools, Hovered& hovered) {
  const auto places = choose_molecules(*standings.table, pools, hovered);
  Figure figure{.name = standings.file_name("predictions"),
                .columns = columns_for(pools.size()),
                .aspect = 1};
  std::vector<double> values;
  for (const auto& pool : pools) {
    Series points{.colour = model_colour(pool.entry.name())};
    for (const auto& [molecule, split, measured, predicted] : pool.predictions) {
      if (places[molecule] < 0) continue;
      points.x.push_back(measured);
      points.y.push_back(predicted);
      points.molecules.push_back(places[molecule]);
      values.insert(values.end(), {measured, predicted});
    }
    figure.panels.push_back(
        {model_label(pool.entry.name()),
         std::format("RMSE {}\nR² {}",
                     standings.digits(summarise(standings.scores(pool.entry)).mean),
                     Digits()(summarise(standings.scores(pool.entry, &Metrics::r2)).mean)),
         {with_unit("Measured", standings.unit())},
         {with_unit("Predicted", standings.unit())},
         {points}});
  }
  if (values.empty()) return {};
  const auto [least, most] = std::ranges::minmax(values);
  const std::vector range = {least - 0.05 * (most - least), most + 0.05 * (most - least)};
  const auto shown = std::ssize(figure.panels[0].series[0].x);
  for (auto& panel : figure.panels) {
    panel.x.range = panel.y.range = range;
    panel.series.push_back({.mark = Mark::kGuide, .x = range, .y = range});
  }
  const auto all = std::ssize(pools[0].predictions);
  figure.caption = std::format(
      "Predicted against measured values on {}: {} from {}. RMSE and R² are means over the "
      "splits.{}",
      standings.title(), counted(all, "test prediction"), standings.splits_phrase(),
      shown == all ? ""
                   : std::format(" The panels show {}: each model's worst, and a random sample.",
                                 counted(shown, "point")));
  return figure;
}

Series histogram(const Pool& pool, double reach) {
  Series bars{.mark = Mark::kBars, .colour = model_colour(pool.entry.name())};
  const double width = 2 * reach / kBins;
  for (int bin = 0; bin < kBins; ++bin) bars.x.push_back(-reach + (bin + 0.5) * width);
  bars.y.resize(kBins);
  for (const double error : pool.errors) {
    const double bin = std::floor((error + reach) / width);
    if (bin >= 0 && bin < kBins)
      bars.y[static_cast<int>(bin)] += 1 / (width * std::ssize(pool.errors));
  }
  return bars;
}

Series curve(const Pool& pool, double reach) {
  Series line{.mark = Mark::kLine, .colour = model_colour(pool.entry.name())};
  for (int i = 0; pool.fit && i < kCurvePoints; ++i) {
    line.x.push_back(std::lerp(-reach, reach, i / (kCurvePoints - 1.0)));
    line.y.push_back(pool.fit->density(line.x.back()));
  }
  return line;
}

Figure error_figure(const Standings& standings, const std::vector<Pool>& pools) {
  const double reach = 4 * summarise(standings.scores(pools[pools.size() / 2].entry)).mean;
  if (!(reach > 0)) return {};
  const Axis error{with_unit("Error", standings.unit()), /*log=*/false, {-reach, reach}};
  Figure figure{.name = standings.file_name("errors"),
                .caption = std::format("Test errors on {}, as predicted less measured, with the "
                                       "fitted generalised error distributions.",
                                       standings.title()),
                .aspect = 0.75};
  Panel all{"All fits", "", error, {"Density"}};
  double peak = 0;
  for (const auto& pool : pools) {
    auto& panel = figure.panels.emplace_back(model_label(pool.entry.name()), "", error, all.y);
    panel.series = {histogram(pool, reach), curve(pool, reach)};
    if (pool.fit) all.series.push_back(panel.series[1]);
    for (const auto& series : panel.series) {
      for (const double density : series.y) peak = std::max(peak, density);
    }
  }
  if (all.series.size() > 1) figure.panels.push_back(all);
  for (auto& panel : figure.panels) panel.y.range = {0, 1.05 * peak};
  figure.columns = columns_for(figure.panels.size());
  return figure;
}

Table distribution_table(const Standings& standings, const std::vector<Pool>& pools) {
  Table table{
      standings.file_name("errors"),
      std::format("Generalised error distributions of the test errors on {}, fitted by "
                  "maximum likelihood: location μ, scale α and shape β. β = 2 is the normal "
                  "distribution, and a smaller β has heavier tails.",
                  standings.title()),
      {model_column(), {"μ", {"mu"}}, {"α", {"alpha"}}, {"β", {"beta"}}, {"Errors", {"errors"}}}};
  constexpr ErrorDistribution kNoFit{store::kAbsent, store::kAbsent, store::kAbsent};
  for (const auto& pool : pools) {
    const auto [mu, alpha, beta] = pool.fit.value_or(kNoFit);
    table.rows.push_back({model_cell(pool.entry.name()), standings.digits.cell(mu),
                          standings.digits.cell(alpha), Digits(2).cell(beta),
                          count_cell(std::ssize(pool.errors))});
  }
  if (!std::ranges::all_of(pools, [](const Pool& pool) { return pool.fit.has_value(); })) {
    table.caption += " A dash marks errors that are too few, or too evenly spread, for a fit.";
  }
  return table;
}

void add_worst(const Standings& standings, const Pool& pool, Section& section) {
  const auto name = standings.file_name("worst");
  const auto subject = std::format("worst test predictions of {} on {}.",
                                   model_label(pool.entry.name()), standings.title());
  Table table{name,
              "Rows and SMILES of the " + subject + " Rows count from 0, after the header.",
              {{"Row", {"row"}},
               {"Name", {"name"}, Align::kWrap},
               {"SMILES", {"smiles"}, Align::kWrap},
               {"Split", {"split"}},
               {"Measured", {"measured"}},
               {"Predicted", {"predicted"}}}};
  table.folded = true;
  const auto& data = *standings.table;
  const auto& digits = standings.digits;
  draw::Picture picture{.columns = 4};
  for (const auto& [molecule, split, measured, predicted] : pool.worst(kWorstDrawn)) {
    const auto& label = data.names[molecule];
    const auto row = data.rows[molecule];
    table.rows.push_back({count_cell(row),
                          {label},
                          {data.smiles[molecule]},
                          count_cell(split),
                          digits.cell(measured),
                          digits.cell(predicted)});
    picture.panels.push_back(
        {chem::parse_smiles(data.smiles[molecule]),
         label.empty() ? std::format("Row {}", row) : label,
         {std::format("measured {}, predicted {}", digits(measured), digits(predicted))}});
  }
  section.blocks.emplace_back(Drawing{name, "The " + subject, render(picture, draw::Format::kSvg)});
  section.blocks.emplace_back(table);
}

}  // namespace

Section prediction_section(const Standings& standings, Hovered& hovered) {
  std::vector<Pool> pools;
  for (const auto& entry : standings.plotted()) pools.emplace_back(standings, entry);
  Section section{"Predictions",
                  {Paragraph{"Hover over a point to see its molecule."},
                   parity_figure(standings, pools, hovered), error_figure(standings, pools),
                   distribution_table(standings, pools)}};
  add_worst(standings, pools[0], section);
  return section;
}

}  // namespace mogat::report
