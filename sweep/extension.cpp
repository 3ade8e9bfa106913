#include "sweep/extension.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "core/error.hpp"

namespace mogat::sweep {
namespace {

// Each setting that must not change, as users would say it.
using Settings = std::map<std::string, std::string>;

Settings settings(const store::Study& study) {
  return {{"--epochs", std::to_string(study.epochs)},
          {"--sampler", study.sampler},
          {"--pruner", study.pruner},
          {"--seed", std::to_string(study.seed)},
          {"--compare", join(study.comparison, ",")}};
}

Settings settings(const store::ModelSpace& model) {
  Settings result;
  for (const auto& parameter : model.space.hyperparameters) {
    auto& text = result[model.name + "." + parameter.key] = to_string(parameter.standard);
    if (const auto& range = parameter.search) {
      text = std::format("searched over {}:{}{} from {}", range->low, range->high,
                         range->log ? ":log" : "", text);
    }
  }
  return result;
}

Settings settings(const store::Table& table) {
  return {
      {"the data of " + table.name, std::format("{} rows of {} with digest {}", table.rows.size(),
                                                join(table.target_names), table.digest)},
      {"the kind of split of " + table.name, table.split_kind}};
}

void compare(const Settings& before, const Settings& after, std::vector<std::string>& found) {
  for (const auto& [name, was] : before) {
    const std::string is = after.contains(name) ? after.at(name) : "absent";
    if (is != was) found.push_back(std::format("{} was {}, and is now {}", name, was, is));
  }
}

}  // namespace

std::vector<std::string> differences(const store::History& history, const store::Study& study,
                                     const std::vector<store::Table>& tables) {
  std::vector<std::string> found;
  if (history.runs.empty()) return found;
  compare(settings(history.study), settings(study), found);
  if (found.empty() && history.study.rungs != study.rungs) {
    found.emplace_back("the rungs of halving differ");
  }
  if (study.trials < history.study.trials) {
    found.push_back(std::format("--trials was {}, and can rise but not fall to {}",
                                history.study.trials, study.trials));
  }
  for (const auto& before : history.study.models) {
    const auto after = std::ranges::find(study.models, before.name, &store::ModelSpace::name);
    if (after == study.models.end()) {
      found.push_back("--models had " + before.name + ", which cannot be dropped");
    } else {
      compare(settings(before), settings(*after), found);
    }
  }
  for (const auto& before : history.tables) {
    const auto after = std::ranges::find(tables, before.name, &store::Table::name);
    if (after == tables.end()) {
      found.push_back("--dataset had " + before.name + ", which cannot be dropped");
      continue;
    }
    compare(settings(before), settings(*after), found);
    const auto [was, is] = std::ranges::mismatch(before.splits, after->splits);
    if (was == before.splits.end()) continue;
    found.push_back(is == after->splits.end()
                        ? std::format("--splits was {} for {}, and can rise but not fall to {}",
                                      before.splits.size(), before.name, after->splits.size())
                        : std::format("split {} of {} has other rows", was - before.splits.begin(),
                                      before.name));
  }
  return found;
}

}  // namespace mogat::sweep
