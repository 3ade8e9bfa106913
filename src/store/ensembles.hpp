#pragma once

#include <filesystem>
#include <vector>

#include "store/history.hpp"
#include "store/results.hpp"

namespace mogat::store {

// The blend, and then each model's ensemble that has several members on some split. A split's
// members and weights follow from its own validation rows alone.
std::vector<ModelResult> combine(const Study& study, const DatasetResult& dataset,
                                 const Leaders& leaders, const std::filesystem::path& folder);

}  // namespace mogat::store
