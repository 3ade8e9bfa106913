#pragma once

#include <filesystem>

#include "graph/dataset.hpp"

// A featurised dataset and its splits in one file, which is read without RDKit.
namespace mogat {

void write_dataset_cache(const std::filesystem::path& path, const Dataset& dataset);
// Throws InputError for a file that is foreign, newer or damaged.
Dataset read_dataset_cache(const std::filesystem::path& path);
bool is_dataset_cache(const std::filesystem::path& path);

}  // namespace mogat
