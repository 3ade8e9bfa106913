#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "chem/records.hpp"

namespace mogat::chem {

// The first `count` splits (default: all) of a table with a row for each data row and a column of
// "train", "valid" and "test" for each split. A folder stands for its NAME.csv.
std::vector<Split> read_split_file(const Records& records, std::filesystem::path path,
                                   std::optional<int> count);

}  // namespace mogat::chem
