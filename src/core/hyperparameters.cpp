#include "core/hyperparameters.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/error.hpp"

namespace mogat {
namespace {

template <class Number>
Value parse_number(const Hyperparameter& parameter, std::string_view text, const char* kind) {
  Number number{};
  const auto* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, number);
  const auto [low, high, log] = parameter.allowed;
  if (error == std::errc() && stop == end && number >= low && number <= high) return number;
  throw InputError(parameter.key + " must be " + kind + " from " +
                   to_string(static_cast<Number>(low)) + " to " +
                   to_string(static_cast<Number>(high)) + ", not \"" + std::string(text) + "\"");
}

}  // namespace

std::string to_string(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return std::to_string(*whole);
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), std::get<double>(value)).ptr};
}

Value Hyperparameter::parse(std::string_view text) const {
  if (std::holds_alternative<std::int64_t>(standard)) {
    return parse_number<std::int64_t>(*this, text, "a whole number");
  }
  if (std::holds_alternative<double>(standard))
    return parse_number<double>(*this, text, "a number");
  check_choice(key, text, choices);
  return std::string(text);
}

int Config::integer(const std::string& key) const {
  return static_cast<int>(std::get<std::int64_t>(values.at(key)));
}

double Config::real(const std::string& key) const { return std::get<double>(values.at(key)); }

const std::string& Config::text(const std::string& key) const {
  return std::get<std::string>(values.at(key));
}

std::vector<std::string> Config::assignments() const {
  std::vector<std::string> result;
  result.reserve(values.size());
  for (const auto& [key, value] : values) result.push_back(key + "=" + to_string(value));
  return result;
}

bool Space::contains(std::string_view key) const {
  return std::ranges::contains(hyperparameters, key, &Hyperparameter::key);
}

const Hyperparameter& Space::at(std::string_view key) const {
  std::vector<std::string> keys;
  for (const auto& parameter : hyperparameters) {
    if (parameter.key == key) return parameter;
    keys.push_back(parameter.key);
  }
  throw unknown_name("hyperparameter", key, keys);
}

Config Space::configure(const std::vector<std::string>& assignments) const {
  Config config;
  for (const auto& parameter : hyperparameters) config.values[parameter.key] = parameter.standard;
  for (const auto& assignment : assignments) {
    const auto equals = assignment.find('=');
    if (equals == std::string::npos) {
      throw InputError("\"" + assignment + "\" is not of the form KEY=VALUE");
    }
    const auto& parameter = at(assignment.substr(0, equals));
    config.values[parameter.key] = parameter.parse(assignment.substr(equals + 1));
  }
  return config;
}

}  // namespace mogat
