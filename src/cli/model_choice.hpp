#pragma once

#include <filesystem>
#include <string>

namespace mogat::cli {

// What a sweep's folder stands for: its blend, or its winner on validation if it has no such file;
// or the winner among the models that can be explained.
enum class Wanted { kBlend, kExplainable };

// `model` is a model file or a sweep's folder. Throws InputError.
std::filesystem::path model_file_of(const std::filesystem::path& model, const std::string& dataset,
                                    Wanted wanted);

}  // namespace mogat::cli
