#include "cli/options.hpp"

#include <algorithm>
#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <charconv>
#include <cmath>
#include <format>
#include <iostream>
#include <map>
#include <sstream>

#include "core/error.hpp"
#include "core/parallel.hpp"

namespace mogat::cli {
namespace {

namespace po = boost::program_options;

template <class Number>
void read_number(const std::string& text, Number& value, const char* kind) {
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || stop != text.data() + text.size() || !std::isfinite(value)) {
    throw InputError(std::format("needs {}, not \"{}\"", kind, text));
  }
}

std::vector<po::option> tokenise(const Arguments& arguments, const po::options_description& known) {
  namespace style = po::command_line_style;
  try {
    // Guessing would let a later flag change what an abbreviation in a user's script means.
    return po::command_line_parser(arguments)
        .options(known)
        .style(style::default_style & ~style::allow_guessing)
        .run()
        .options;
  } catch (const po::unknown_option& error) {
    std::vector<std::string> names;
    for (const auto& option : known.options()) names.push_back("--" + option->long_name());
    throw unknown_name("option", error.get_option_name(), names);
  } catch (const po::error& error) {
    throw InputError(error.what());
  }
}

}  // namespace

void read_value(const std::string& text, std::string& value) { value = text; }
void read_value(const std::string& text, int& value) { read_number(text, value, "a whole number"); }
void read_value(const std::string& text, double& value) { read_number(text, value, "a number"); }
void read_value(const std::string& text, std::uint64_t& value) {
  read_number(text, value, "a whole number from 0");
}

std::vector<std::string> split_commas(const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const auto& list : lists) {
    std::istringstream stream(list);
    for (std::string item; std::getline(stream >> std::ws, item, ',');) {
      if (!item.empty()) items.push_back(item);
    }
  }
  return items;
}

Options& Options::flag(const std::string& name, bool& set, const std::string& help) {
  options_.push_back({.name = name, .set = [&set](const auto&) { set = true; }, .help = help});
  return *this;
}

Options& Options::count(const std::string& name, int& variable, int low, int high,
                        const std::string& help) {
  const auto set = [&variable, low, high](const std::vector<std::string>& texts) {
    read_value(texts.front(), variable);
    if (variable < low || variable > high) {
      throw InputError(std::format("must be from {} to {}, not {}", low, high, variable));
    }
  };
  options_.push_back({.name = name, .set = set, .placeholder = "N", .help = help});
  return *this;
}

Options& Options::threads(int& variable) {
  variable = available_cores();
  return count("threads", variable, 1, 1024, "threads to use (default: one a core)");
}

void Options::parse(const Arguments& arguments) {
  po::options_description known("Options", /*line_length=*/100);
  for (const auto& option : options_) {
    if (option.placeholder.empty()) {
      known.add_options()(option.name.c_str(), option.help.c_str());
    } else {
      known.add_options()(option.name.c_str(),
                          po::value<std::string>()->value_name(option.placeholder),
                          option.help.c_str());
    }
  }
  known.add_options()("json", "print one JSON object on standard output")("help,h",
                                                                          "show this help");

  std::map<std::string, std::vector<std::string>> values;
  Arguments words;
  for (const auto& token : tokenise(arguments, known)) {
    if (token.position_key >= 0) {
      words.push_back(token.value.front());
    } else {
      given_.push_back(token.string_key);
      values[token.string_key].push_back(token.value.empty() ? "" : token.value.front());
    }
  }
  if (given("help")) {
    std::cout << "Usage: " << usage_ << "\n\n" << summary_ << "\n\n" << known;
    throw HelpShown{};
  }

  for (const auto& option : options_) {
    if (!given(option.name)) continue;
    try {
      if (values[option.name].size() > 1 && !option.repeats) throw InputError("is given twice");
      option.set(values[option.name]);
    } catch (const InputError& error) {
      throw InputError("--" + option.name + " " + error.what());
    }
  }
  set_positionals(std::move(words));
}

void Options::set_positionals(Arguments words) const {
  for (const auto& positional : positionals_) {
    if (words.empty()) {
      if (positional.required) throw InputError(positional.name + " is missing. Usage: " + usage_);
      continue;
    }
    const auto end = positional.repeats ? words.end() : words.begin() + 1;
    positional.set({words.begin(), end});
    words.erase(words.begin(), end);
  }
  if (!words.empty()) {
    throw InputError(std::format("unexpected argument \"{}\". Usage: {}", words.front(), usage_));
  }
}

bool Options::given(const std::string& name) const { return std::ranges::contains(given_, name); }

}  // namespace mogat::cli
