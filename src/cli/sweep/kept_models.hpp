#pragma once

#include <filesystem>

#include "graph/dataset.hpp"
#include "store/history.hpp"
#include "store/results.hpp"

namespace mogat::cli {

// Writes a file for each model's chosen fits, each ensemble and the blend. Throws StorageError.
void keep_models(const Dataset& dataset, const store::DatasetResult& results,
                 const store::History& history, const std::filesystem::path& folder);

}  // namespace mogat::cli
