#pragma once

#include <optional>
#include <string>
#include <vector>

#include "chem/request.hpp"
#include "cli/options.hpp"

namespace mogat::cli {

// The flags that say which data to train on, and how to split it. A study file may fill the fields
// first: only the flags that are given replace them.
struct DataOptions {
  std::vector<std::string> datasets;
  std::string smiles;
  std::vector<std::string> targets;
  std::optional<std::string> split;
  std::vector<std::string> split_files;  // one for each dataset, or one folder of NAME.csv
  std::optional<int> splits;
  bool skip_bad_rows = false;

  // --dataset and all of `add_reading`. `default_splits` is for the help alone.
  void add_to(Options& options, const std::string& default_splits = "5, or 25 for kfold");
  // --smiles, --target, --split, --split-file and --splits.
  void add_reading(Options& options, const std::string& default_splits);

  // One for each dataset. Both throw InputError; `request` wants exactly one dataset.
  std::vector<chem::DataRequest> requests(std::uint64_t seed) const;
  chem::DataRequest request(std::uint64_t seed) const;
};

}  // namespace mogat::cli
