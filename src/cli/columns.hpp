#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace mogat::cli {

// Rows of UTF-8 text as indented lines, with each column aligned on its left.
inline std::string align_columns(const std::vector<std::vector<std::string>>& rows) {
  const auto letters = [](const std::string& cell) -> std::size_t {
    return std::ranges::count_if(cell, [](char byte) { return (byte & 0xc0) != 0x80; });
  };
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], letters(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += "  " + row[i] + std::string(widths[i] - letters(row[i]) + 1, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace mogat::cli
