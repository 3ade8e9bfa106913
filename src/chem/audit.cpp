#include "chem/audit.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

namespace mogat::chem {
namespace {

// The groups of two or more equal keys, by their first member.
template <class Key>
std::vector<Group> repeats(const std::vector<Key>& keys) {
  std::unordered_map<Key, std::size_t> places;
  std::vector<Group> groups;
  for (std::int32_t i = 0; i < std::ssize(keys); ++i) {
    const auto [place, added] = places.emplace(keys[i], groups.size());
    (added ? groups.emplace_back() : groups[place->second]).push_back(i);
  }
  std::erase_if(groups, [](const Group& group) { return group.size() < 2; });
  return groups;
}

double range_of(std::vector<double> values) {
  values = without_gaps(std::move(values));
  return values.empty() ? 0 : std::ranges::max(values) - std::ranges::min(values);
}

}  // namespace

std::vector<Duplicate> find_duplicates(const Records& records) {
  std::vector<Duplicate> duplicates;
  for (const auto& group : repeats(records.canonical)) {
    const auto values = records.dataset.targets.select(group);
    auto& added = duplicates.emplace_back(group);
    for (std::size_t t = 0; t < values.columns; ++t) {
      added.ranges.push_back(range_of(values.column(t)));
    }
  }
  std::ranges::stable_sort(duplicates, std::greater(), &Duplicate::ranges);
  return duplicates;
}

std::vector<Group> find_stereoisomers(const Records& records) {
  auto groups = repeats(records.dataset.connectivity);
  std::erase_if(groups, [&](const Group& group) {
    return std::ranges::all_of(
        group, [&](auto i) { return records.canonical[i] == records.canonical[group.front()]; });
  });
  return groups;
}

Group find_salts(const Records& records) {
  Group salts;
  for (std::int32_t i = 0; i < std::ssize(records.canonical); ++i) {
    if (records.canonical[i].contains('.')) salts.push_back(i);
  }
  return salts;
}

Group find_leaks(const Dataset& dataset, const Split& split) {
  Group leaks;
  std::unordered_set<std::uint64_t> earlier;
  for (const auto* part : {&split.train, &split.valid, &split.test}) {
    for (const auto i : *part) {
      if (earlier.contains(dataset.connectivity[i])) leaks.push_back(i);
    }
    for (const auto i : *part) earlier.insert(dataset.connectivity[i]);
  }
  std::ranges::sort(leaks);
  return leaks;
}

Spread spread_of(std::vector<double> values) {
  values = without_gaps(std::move(values));
  std::ranges::sort(values);
  const auto count = values.size();
  const auto scaling = Scaling::fit({.values = values});
  return {.count = count,
          .mean = scaling.mean.front(),
          .deviation = values.front() == values.back() ? 0 : scaling.deviation.front(),
          .minimum = values.front(),
          .median = (values[(count - 1) / 2] + values[count / 2]) / 2,
          .maximum = values.back()};
}

}  // namespace mogat::chem
