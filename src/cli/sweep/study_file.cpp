#include "cli/sweep/study_file.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <format>

#include "core/error.hpp"
#include "core/file.hpp"
#include "core/hyperparameters.hpp"
#include "datasets/built_in.hpp"
#include "table/cells.hpp"

namespace mogat::cli {
namespace {

namespace fs = std::filesystem;

// Of study files. A file that names none has format 1.
constexpr int kFormat = 1;

bool is_built_in(const std::string& name) {
  return std::ranges::contains(built_in_datasets(), table::lower(name), &BuiltInDataset::name);
}

class Translation {
 public:
  explicit Translation(fs::path path) : path_(std::move(path)) {}

  std::vector<StudyKey> run(const toml::table& root) && {
    if (const auto* format = root.get("format"); format && format->value<int>() != kFormat) {
      fail(*format, "format " + text(*format) + " needs a later release of MoGAT");
    }
    for (const auto& [key, node] : root) {
      std::string name(key.str());
      std::ranges::replace(name, '_', '-');
      if (name == "set" && node.is_table()) {
        add_settings(*node.as_table(), "");
      } else if (name != "format") {
        add_flag(name, node);
      }
    }
    return std::move(keys_);
  }

 private:
  std::string place(const toml::node& node) const {
    return std::format("{}:{}", path_.string(), node.source().begin.line);
  }

  [[noreturn]] void fail(const toml::node& node, const std::string& cause) const {
    throw InputError(place(node) + ": " + cause);
  }

  std::string text(const toml::node& node) const {
    if (node.is_string()) return node.as_string()->get();
    if (node.is_integer()) return std::to_string(node.as_integer()->get());
    if (node.is_floating_point()) return to_string(node.as_floating_point()->get());
    fail(node, "expected a number, or text in quotes");
  }

  void add_flag(const std::string& name, const toml::node& node) {
    if (node.is_table()) fail(node, "unknown table [" + name + "]: the only one is [set]");
    if (node.is_boolean()) {
      if (node.as_boolean()->get()) keys_.push_back({place(node), {"--" + name}});
      return;
    }
    Arguments flags;
    const auto add = [&](const toml::node& item) {
      auto value = text(item);
      if (name == "out" || name == "split-file" || (name == "dataset" && !is_built_in(value))) {
        value = (path_.parent_path() / value).string();
      }
      if (value.empty()) fail(item, name + " is empty");
      flags.push_back("--" + name + "=" + value);
    };
    if (const auto* items = node.as_array()) {
      for (const auto& item : *items) add(item);
    } else if (node.is_string() && (name == "dataset" || name == "split-file") &&
               !fs::exists(path_.parent_path() / text(node))) {
      for (const auto& item : split_commas({text(node)})) add(toml::value(item));
    } else {
      add(node);
    }
    if (flags.empty()) fail(node, name + " is empty");
    keys_.push_back({place(node), std::move(flags)});
  }

  // One model's settings come after those of all, so that they win.
  void add_settings(const toml::table& table, const std::string& prefix) {
    for (const auto& [key, node] : table) {
      if (node.is_table() && prefix.empty()) continue;
      std::vector<std::string> parts;
      if (const auto* range = node.as_array()) {
        if (range->size() < 2) fail(node, "a range is [LOW, HIGH], or [LOW, HIGH, \"log\"]");
        for (const auto& item : *range) parts.push_back(text(item));
      } else {
        parts.push_back(text(node));
      }
      keys_.push_back(
          {place(node), {std::format("--set={}{}={}", prefix, key.str(), join(parts, ":"))}});
    }
    if (!prefix.empty()) return;
    for (const auto& [model, node] : table) {
      if (node.is_table()) add_settings(*node.as_table(), std::string(model.str()) + ".");
    }
  }

  fs::path path_;
  std::vector<StudyKey> keys_;
};

}  // namespace

std::vector<StudyKey> read_study_file(const fs::path& path) {
  try {
    return Translation(path).run(toml::parse(read_file(path)));
  } catch (const StorageError& error) {
    throw InputError(error.what());
  } catch (const toml::parse_error& error) {
    throw InputError(std::format("{}:{}: not a TOML study file: {}", path.string(),
                                 error.source().begin.line, error.description()));
  }
}

}  // namespace mogat::cli
