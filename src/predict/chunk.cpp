#include "predict/chunk.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "chem/features.hpp"
#include "core/error.hpp"
#include "table/csv.hpp"
#include "table/layout.hpp"

namespace mogat::predict {
namespace {

struct Input {
  Molecule molecule;
  std::vector<double> measured;
  bool seen = false;
};

std::vector<std::string> output_header(std::vector<std::string> columns,
                                       const std::vector<std::string>& targets) {
  std::vector<std::string> ours;
  for (const auto& target : targets) {
    for (const std::string word : {"predicted", "lower", "upper"}) {
      ours.push_back(targets.size() == 1 ? word : std::format("{}_{}", word, target));
    }
  }
  ours.insert(ours.end(), {"similarity", "problem"});
  for (auto& column : columns) {
    if (!std::ranges::contains(ours, column)) continue;
    auto renamed = column + "_input";
    while (std::ranges::contains(columns, renamed)) renamed += "_input";
    column = renamed;
  }
  columns.insert(columns.end(), ours.begin(), ours.end());
  return columns;
}

std::string show(double value) { return std::format("{:.7g}", value); }

}  // namespace

ChunkPredictor::ChunkPredictor(const Predictor& model, const table::Table& table,
                               const std::string& smiles)
    : model_(model),
      molecules_(table::molecule_column(table, smiles, chem::is_smiles)),
      header_(output_header(table.columns(), model.file().target_names)) {
  for (const auto& name : model.file().target_names) {
    Target target{model.calibration(targets_.size()), table.find_column(name)};
    for (const auto& row : table.rows()) {
      if (target.column) target.style.observe(row.cells[*target.column]);
    }
    targets_.push_back(target);
  }
}

std::vector<double> ChunkPredictor::measured(const table::Row& row) const {
  std::vector<double> values;
  for (std::size_t t = 0; t < targets_.size(); ++t) {
    const auto& [calibration, column, style] = targets_[t];
    if (!column || row.cells[*column].empty()) continue;
    try {
      const double value = style.parse(row.cells[*column]);
      values.resize(targets_.size(), NAN);
      values[t] = value;
    } catch (const InputError&) {
      continue;  // a value such as ">1" cannot be scored, but its molecule can be predicted
    }
  }
  return values;
}

PredictedChunk ChunkPredictor::operator()(std::vector<table::Row> rows) const {
  std::vector<Input> inputs(rows.size());
  Molecules molecules;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!rows[i].problem.empty()) continue;
    try {
      const auto structure = chem::parse_smiles(rows[i].cells[molecules_]);
      auto& input = inputs[i];
      input = {chem::featurise(structure, model_.needs_descriptors()), measured(rows[i])};
      input.seen =
          !input.measured.empty() && model_.training().contains(chem::connectivity_key(structure));
      molecules.push_back(&input.molecule);
    } catch (const InputError& error) {
      rows[i].problem = error.what();
    }
  }
  const auto [predicted, disagreement] = model_.predict(molecules);

  PredictedChunk chunk{.rows = rows.size()};
  std::size_t next = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    auto& [line, cells, problem] = rows[i];
    const auto first = std::exchange(next, next + (problem.empty() ? targets_.size() : 0));
    const auto values = std::span(predicted.values).subspan(first, next - first);
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
      problem = "the prediction is not finite";
    }
    if (problem.empty()) {
      for (std::size_t t = 0; t < targets_.size(); ++t) {
        const auto& calibration = targets_[t].calibration;
        auto half_width = calibration.half_width;
        if (half_width) *half_width *= calibration.widening(disagreement.values[first + t]);
        cells.push_back(show(values[t]));
        cells.push_back(half_width ? show(values[t] - *half_width) : "");
        cells.push_back(half_width ? show(values[t] + *half_width) : "");
        const auto& [molecule, known, seen] = inputs[i];
        if (known.empty() || std::isnan(known[t])) continue;
        chunk.checks.push_back({t, seen, known[t], values[t]});
      }
      const double similarity = model_.training().nearest(inputs[i].molecule).similarity;
      cells.push_back(std::format("{:.3f}", similarity));
    } else {
      chunk.problems.push_back({line, problem});
    }
    cells.resize(header_.size());
    cells.back() = problem;
    chunk.csv += table::csv_line(cells);
  }
  return chunk;
}

}  // namespace mogat::predict
