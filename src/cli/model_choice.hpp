#pragma once

#include <filesystem>
#include <string>

namespace mogat::cli {

// The model file that MODEL stands for: itself or, for a sweep's folder, the winner on validation.
// `dataset` chooses among the datasets of a sweep that has several. Throws InputError.
std::filesystem::path model_file_of(const std::filesystem::path& model, const std::string& dataset);

}  // namespace mogat::cli
