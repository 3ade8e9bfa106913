#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/predictor.hpp"
#include "table/cells.hpp"
#include "table/table.hpp"

namespace mogat::predict {

// A prediction for a row that also has a measured value.
struct Check {
  std::size_t target = 0;
  bool seen = false;  // in training
  double measured = 0;
  double predicted = 0;
};

struct PredictedChunk {
  std::string csv;  // a line for each row
  std::size_t rows = 0;
  std::vector<Problem> problems;
  std::vector<Check> checks;
};

// Turns rows of one table into rows of output. Calls may run on several threads at once.
class ChunkPredictor {
 public:
  // `smiles` names the molecule column, or is empty. Throws InputError.
  ChunkPredictor(const Predictor& model, const table::Table& table, const std::string& smiles);

  // The table's columns, then ours. One of theirs that has a name of ours gets "_input" added.
  const std::vector<std::string>& header() const { return header_; }
  PredictedChunk operator()(std::vector<table::Row> rows) const;

 private:
  struct Target {
    Calibration calibration;
    std::optional<std::size_t> column;  // of its measured values
    table::NumberStyle style;
  };

  // One a target, NaN where there is none; empty when all are.
  std::vector<double> measured(const table::Row& row) const;

  const Predictor& model_;
  std::size_t molecules_;
  std::vector<Target> targets_;
  std::vector<std::string> header_;
};

}  // namespace mogat::predict
