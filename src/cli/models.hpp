#pragma once

#include <string_view>
#include <vector>

#include "model/model.hpp"

namespace mogat::cli {

const std::vector<ModelSpec>& models();

// Throws InputError, with the valid names.
const ModelSpec& find_model(std::string_view name);

}  // namespace mogat::cli
