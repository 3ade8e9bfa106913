#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/options.hpp"

namespace mogat::cli {

struct StudyKey {
  std::string place;  // "study.toml:3"
  Arguments flags;
};

// Each key of a TOML file as the flags that say the same, so that a setting is declared and checked
// in one place. Paths are taken from the file's folder. Throws InputError.
std::vector<StudyKey> read_study_file(const std::filesystem::path& path);

}  // namespace mogat::cli
