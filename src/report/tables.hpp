#pragma once

#include <array>
#include <string>

#include "report/document.hpp"

namespace mogat::report {

std::string to_markdown(const Table& table);
// Unrounded, with a column for each number.
std::string to_csv(const Table& table);
// Its first line names the packages that it needs.
std::string to_latex(const Table& table);

struct TableFormat {
  const char* extension;
  std::string (*format)(const Table&);
};
inline constexpr std::array<TableFormat, 3> kTableFormats = {
    {{".md", to_markdown}, {".csv", to_csv}, {".tex", to_latex}}};

}  // namespace mogat::report
