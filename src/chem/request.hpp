#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mogat::chem {

// One dataset and its splits, as the user asked for them.
struct DataRequest {
  std::string dataset;               // a built-in name, a table, or a dataset cache file
  std::string smiles;                // the molecule column; empty: the one that holds molecules
  std::vector<std::string> targets;  // empty: the one numeric column
  std::optional<std::string> split;  // random, scaffold or kfold; absent: random, or a cache's own
  std::string split_file;            // replaces `split`; a folder stands for its NAME.csv
  std::optional<int> splits;         // absent: 5, or 25 for kfold, or all that a file holds
  std::uint64_t seed = 0;
  bool skip_bad_rows = false;

  bool operator==(const DataRequest&) const = default;
};

}  // namespace mogat::chem
