#pragma once

#include <string>
#include <string_view>

namespace mogat::table {

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
// In double quotes and cut short, for a message.
std::string cite(std::string_view text);

// Whether a cell is meant as a value: a number in any style, or a bound such as ">10".
bool looks_numeric(std::string_view cell);

// Reads the numbers of one column. Only the whole column can tell whether "1,250" has a decimal
// comma, so show it the cells before asking for any.
class NumberStyle {
 public:
  void observe(std::string_view cell);
  // NaN for an empty cell. Throws InputError for anything else that is not one finite number.
  double parse(std::string_view cell) const;

 private:
  bool decimal_point_ = false;
  bool decimal_comma_ = false;
};

}  // namespace mogat::table
