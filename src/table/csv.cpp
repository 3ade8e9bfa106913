#include "table/csv.hpp"

#include <string_view>

#include "table/cells.hpp"

namespace mogat::table {
namespace {

bool is_formula(std::string_view cell) {
  cell = trim(cell);
  if (cell.empty() || !std::string_view("=+-@").contains(cell.front())) {
    return false;
  }
  return cell.front() == '=' || cell.front() == '@' || (cell.size() > 1 && !looks_numeric(cell));
}

}  // namespace

std::string csv_line(const std::vector<std::string>& cells) {
  std::string line;
  for (const auto& cell : cells) {
    if (&cell != cells.data()) line += ',';
    // Spreadsheets in many countries split at semicolons too.
    const bool quoted = cell.find_first_of(",;\t\"\r\n") != std::string::npos;
    if (quoted) line += '"';
    if (is_formula(cell)) line += '\'';
    for (const char letter : cell) line.append(letter == '"' ? 2 : 1, letter);
    if (quoted) line += '"';
  }
  return line + '\n';
}

}  // namespace mogat::table
