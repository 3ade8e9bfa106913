#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace mogat {

using Value = std::variant<std::int64_t, double, std::string>;

// The shortest text that parses back to the same value.
std::string to_string(const Value& value);

// Both ends are included.
struct Range {
  double low = 0;
  double high = 0;
  bool log = false;

  bool operator==(const Range&) const = default;
};

struct Hyperparameter {
  std::string key;
  Value standard;                    // the default, whose type is the hyperparameter's
  Range allowed;                     // for numbers
  std::optional<Range> search;       // absent: a search leaves it at its default
  std::vector<std::string> choices;  // for text

  // Throws InputError, with what is allowed, for text of the wrong type or out of range.
  Value parse(std::string_view text) const;
};

// A value for every hyperparameter of a model.
struct Config {
  std::map<std::string, Value, std::less<>> values;

  int integer(const std::string& key) const;
  double real(const std::string& key) const;
  const std::string& text(const std::string& key) const;

  // "KEY=VALUE" for each, as Space::configure reads them.
  std::vector<std::string> assignments() const;

  bool operator==(const Config&) const = default;
};

struct Space {
  std::vector<Hyperparameter> hyperparameters;

  bool contains(std::string_view key) const;
  // Throws InputError, with the valid keys.
  const Hyperparameter& at(std::string_view key) const;
  // The defaults, overridden by each "KEY=VALUE". Throws InputError.
  Config configure(const std::vector<std::string>& assignments = {}) const;
};

}  // namespace mogat
