#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "store/results.hpp"

// The test scores with which a sweep ends.
namespace mogat::cli {

std::string summary_table(const store::Results& results);

// An entry for each dataset, target and model, with one value a split.
nlohmann::ordered_json summary_json(const store::Results& results);

}  // namespace mogat::cli
