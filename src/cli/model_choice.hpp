#pragma once

#include <filesystem>
#include <string>

namespace mogat::cli {

// What a sweep's folder stands for. The single model is the winner on validation, which also stands
// in for a blend that the folder lacks.
enum class Wanted { kBlend, kSingleModel };

// `model` is a model file or a sweep's folder. Throws InputError.
std::filesystem::path model_file_of(const std::filesystem::path& model, const std::string& dataset,
                                    Wanted wanted);

}  // namespace mogat::cli
