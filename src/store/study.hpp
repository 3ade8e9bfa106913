#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/hyperparameters.hpp"
#include "core/targets.hpp"

// What a study was asked to do, and on which data.
namespace mogat::store {

struct ModelSpace {
  std::string name;
  Space space;           // as searched: a value that the user fixed is a default with no range
  bool network = false;  // trains in epochs, so that halving can cut it short
};

// A short fit, after which only the best of a generation of trials go on.
struct Rung {
  int epochs = 0;
  int promoted = 0;  // of a whole generation

  bool operator==(const Rung&) const = default;
};

// Every setting that decides a result, apart from the data.
struct Study {
  std::vector<ModelSpace> models;
  int trials = 32;  // for each dataset, model and split; one for a model with nothing to search
  int epochs = 300;
  std::string sampler = "random";
  std::string pruner = "none";
  std::vector<Rung> rungs;  // of halving, before the full fit
  std::uint64_t seed = 0;
  // The two models whose comparison was declared beforehand. The study need not hold them.
  std::vector<std::string> comparison = {"mogat", "attentivefp"};
};

// Indices into a Table's molecules, each part in rising order.
struct Parts {
  std::vector<std::int32_t> train;
  std::vector<std::int32_t> valid;
  std::vector<std::int32_t> test;

  bool operator==(const Parts&) const = default;
};

// A dataset without its features.
struct Table {
  std::string name;
  std::string digest;
  std::string split_kind;  // random, scaffold, kfold or file
  std::vector<std::string> target_names;
  std::vector<std::string> units;  // one a target; empty text where unknown

  // One entry a usable row.
  std::vector<std::string> smiles;
  std::vector<std::string> names;  // empty text where the input has none
  std::vector<std::int64_t> rows;  // 0-based data row of the input
  Targets measured;

  // One entry a row that was not used.
  std::vector<std::int64_t> left_out_lines;  // 1-based
  std::vector<std::string> left_out_causes;

  std::vector<Parts> splits;
};

// One start of mogat-sweep. A study that was resumed or extended has several.
struct Run {
  std::string command;  // quoted for a shell
  std::string started;  // UTC, as 2027-01-31T09:30:00Z
  int ranks = 1;
  std::map<std::string, std::string> versions;  // "mogat", "mpi", ...
  std::map<std::string, std::string> hardware;  // "processor", ...
};

}  // namespace mogat::store
