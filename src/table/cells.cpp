#include "table/cells.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "core/error.hpp"

namespace mogat::table {
namespace {

// Networks compute in single precision, whose squares end at 3e38.
constexpr double kLargestValue = 1e30;

bool drop_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool all_digits(std::string_view text) {
  return text.find_first_not_of("0123456789") == std::string_view::npos;
}

// "12,345,678" without its marks, if they stand where thousands marks do.
std::optional<std::string> ungroup(std::string_view whole, char mark) {
  const auto first = whole.find(mark);
  if (first == 0 || first > 3 || whole.front() == '0') return std::nullopt;
  std::string digits(whole.substr(0, first));
  for (auto rest = whole.substr(first); !rest.empty(); rest.remove_prefix(4)) {
    if (rest.size() < 4 || rest.front() != mark) return std::nullopt;
    digits += rest.substr(1, 3);
  }
  return all_digits(digits) ? std::optional(digits) : std::nullopt;
}

// The cell's value if `decimal` is its decimal mark, and the other of '.' and ',' groups thousands.
std::optional<double> read(std::string_view cell, char decimal) {
  const bool negative = drop_prefix(cell, "-") || drop_prefix(cell, "\u2212");
  if (!negative) drop_prefix(cell, "+");
  if (cell.empty() || cell.front() == '-') return std::nullopt;

  const char thousands = decimal == '.' ? ',' : '.';
  const auto whole = cell.substr(0, cell.find(decimal));
  std::string text(whole);
  if (whole.contains(thousands)) {
    const auto digits = ungroup(whole, thousands);
    if (!digits) return std::nullopt;
    text = *digits;
  }
  if (whole.size() < cell.size()) text += "." + std::string(cell.substr(whole.size() + 1));

  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return negative ? -value : value;
}

bool is_number(std::string_view cell) {
  const auto value = read(cell, '.');
  return value ? std::isfinite(*value) : read(cell, ',').has_value();
}

bool is_bound(std::string_view cell) {
  for (const std::string_view sign : {"<=", ">=", "<", ">", "~", "\u2264", "\u2265"}) {
    if (drop_prefix(cell, sign)) return is_number(trim(cell));
  }
  return false;
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::array<std::string_view, 6> kSpaces = {" ", "\t", "\r", "\n", "\u00a0", "\u200b"};
  for (auto size = text.size() + 1; text.size() < size;) {
    size = text.size();
    for (const auto space : kSpaces) {
      drop_prefix(text, space);
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::string cite(std::string_view text) {
  auto size = std::min<std::size_t>(text.size(), 80);
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;  // mid-character
  std::string shown(text.substr(0, size));
  // Control characters would reach the user's terminal.
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' '; }, ' ');
  return '"' + shown + (size < text.size() ? "...\"" : "\"");
}

bool looks_numeric(std::string_view cell) { return is_number(cell) || is_bound(cell); }

void NumberStyle::observe(std::string_view cell) {
  const bool point = read(cell, '.').has_value();
  const bool comma = read(cell, ',').has_value();
  decimal_point_ |= point && !comma;
  decimal_comma_ |= comma && !point;
}

double NumberStyle::parse(std::string_view cell) const {
  if (cell.empty()) return std::numeric_limits<double>::quiet_NaN();
  const auto point = read(cell, '.');
  const auto comma = read(cell, ',');
  if (!point && !comma) {
    throw InputError(cite(cell) +
                     (is_bound(cell) ? " is a bound, not a value" : " is not a number"));
  }
  const double value = point ? *point : *comma;
  if (!std::isfinite(value)) throw InputError(cite(cell) + " is not a finite number");
  if (std::abs(value) > kLargestValue)
    throw InputError(cite(cell) + " is beyond the limit of 1e30");
  if (!point || !comma || *point == *comma) return value;

  // One mark before three digits. A point is decimal unless the column has decimal commas.
  const bool has_point = cell.contains('.');
  if (has_point && !decimal_comma_) return *point;
  if (!has_point && decimal_point_ != decimal_comma_) return decimal_comma_ ? *comma : *point;
  throw InputError(cite(cell) +
                   " could have a decimal mark or a thousands mark: save the column with decimal "
                   "points and no thousands marks");
}

}  // namespace mogat::table
