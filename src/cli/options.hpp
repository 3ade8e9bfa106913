#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace mogat::cli {

using Arguments = std::vector<std::string>;

// Thrown by Options::parse once it has answered --help. run_program exits with 0.
struct HelpShown {};

// Each throws InputError for text that is not of the type.
void read_value(const std::string& text, std::string& value);
void read_value(const std::string& text, int& value);
void read_value(const std::string& text, std::uint64_t& value);
void read_value(const std::string& text, double& value);
template <class T>
void read_value(const std::string& text, std::optional<T>& value) {
  read_value(text, value.emplace());
}
template <class T>
void read_value(const std::string& text, std::vector<T>& values) {
  read_value(text, values.emplace_back());
}

// "a,b" and "c" give a, b and c.
std::vector<std::string> split_commas(const std::vector<std::string>& lists);

// The flags of one command, each bound to a variable that holds its default:
//   Options options("mogat report DIR", "Writes the report of a sweep.");
//   options.positional("DIR", folder).value("seed", seed, "N", "the seed (default
//   0)").parse(arguments);
// --help and --json are always there. A flag that is bound to a vector may be repeated, and the
// values given replace the default.
class Options {
 public:
  Options(std::string usage, std::string summary)
      : usage_(std::move(usage)), summary_(std::move(summary)) {}

  Options& flag(const std::string& name, bool& set, const std::string& help);
  template <class T>
  Options& value(const std::string& name, T& variable, const std::string& placeholder,
                 const std::string& help) {
    options_.push_back(bind(name, variable));
    options_.back().placeholder = placeholder;
    options_.back().help = help;
    return *this;
  }
  // A whole number from `low` to `high`.
  Options& count(const std::string& name, int& variable, int low, int high,
                 const std::string& help);
  // --threads, from 1. The variable is first set to the cores available.
  Options& threads(int& variable);
  // A vector takes all the remaining arguments.
  template <class T>
  Options& positional(const std::string& name, T& variable, bool required = true) {
    positionals_.push_back(bind(name, variable));
    positionals_.back().required = required;
    return *this;
  }

  // Throws InputError, with the valid choices, or HelpShown.
  void parse(const Arguments& arguments);
  bool given(const std::string& name) const;
  bool json() const { return given("json"); }

 private:
  struct Option {
    std::string name;
    std::function<void(const std::vector<std::string>&)> set;
    bool repeats = false;
    bool required = false;
    std::string placeholder;  // empty for a flag without a value
    std::string help;
  };

  template <class T>
  static Option bind(const std::string& name, T& variable) {
    const auto set = [&variable](const std::vector<std::string>& texts) {
      variable = T{};
      for (const auto& text : texts) read_value(text, variable);
    };
    return {.name = name, .set = set, .repeats = requires { variable.emplace_back(); }};
  }
  void set_positionals(Arguments words) const;

  std::string usage_;
  std::string summary_;
  std::vector<Option> options_;
  std::vector<Option> positionals_;
  std::vector<std::string> given_;
};

}  // namespace mogat::cli
