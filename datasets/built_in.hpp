#pragma once

#include <span>
#include <string_view>

namespace mogat {

struct BuiltInDataset {
  std::string_view name;
  std::string_view target;  // the column that was measured
  std::string_view unit;
  std::string_view csv;
};

std::span<const BuiltInDataset> built_in_datasets();

}  // namespace mogat
