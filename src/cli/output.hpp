#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace mogat::cli {

// Makes sure, before any long work, that --out can be written: its folder is made if need be. A
// file that is there already must be `replaceable`, so that a slip cannot destroy the user's data.
// Throws InputError, which says that the file is not a `kind`.
void prepare_output(const std::filesystem::path& path, std::string_view kind,
                    const std::function<bool(const std::filesystem::path&)>& replaceable);

}  // namespace mogat::cli
