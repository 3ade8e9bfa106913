#pragma once

#include <string>
#include <vector>

namespace mogat::table {

// One row of a comma-separated file, with its line break. Text that a spreadsheet would run as a
// formula gets an apostrophe in front; numbers, negative ones too, stay as they are.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace mogat::table
