#include "graph/splits.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/error.hpp"
#include "core/random.hpp"

namespace mogat {
namespace {

using Part = std::vector<std::int32_t>;

std::vector<Part> shuffled_groups(std::span<const std::uint64_t> keys, std::uint64_t seed,
                                  std::size_t needed) {
  std::map<std::uint64_t, Part> ranked;
  for (std::int32_t row = 0; row < std::ssize(keys); ++row)
    ranked[derive_seed(seed, keys[row])].push_back(row);
  if (ranked.size() < needed) {
    throw InputError("it needs " + std::to_string(needed) + " and has " +
                     std::to_string(ranked.size()));
  }
  std::vector<Part> groups;
  groups.reserve(ranked.size());
  for (auto& [rank, rows] : ranked) groups.push_back(std::move(rows));
  return groups;
}

void move_rows(Part& from, Part& to) {
  to.insert(to.end(), from.begin(), from.end());
  from.clear();
}

// Takes groups in their order while they fit in a tenth of all rows; if none does, the smallest.
// `spare` groups are left for the other parts.
Part take_tenth(std::vector<Part>& groups, std::size_t rows, std::size_t spare) {
  Part part;
  auto left = groups.size();
  for (auto& group : groups) {
    if (left == spare || part.size() + group.size() > (rows + 5) / 10) continue;
    move_rows(group, part);
    --left;
  }
  if (part.empty())
    move_rows(*std::ranges::min_element(groups, {}, [](const Part& group) { return group.size(); }),
              part);
  std::erase(groups, Part{});
  return part;
}

Split complete(Part test, std::vector<Part> rest, std::size_t rows) {
  Split split{.valid = take_tenth(rest, rows, 1), .test = std::move(test)};
  for (auto& group : rest) move_rows(group, split.train);
  for (auto* part : {&split.train, &split.valid, &split.test}) std::ranges::sort(*part);
  return split;
}

}  // namespace

Split holdout_split(std::span<const std::uint64_t> groups, std::uint64_t seed, int index) {
  auto rest = shuffled_groups(groups, derive_seed(seed, "holdout", index), 3);
  auto test = take_tenth(rest, groups.size(), 2);
  return complete(std::move(test), std::move(rest), groups.size());
}

Split fold_split(std::span<const std::uint64_t> groups, std::uint64_t seed, int index) {
  // Each group joins the fold that is smallest so far.
  std::array<std::size_t, kFolds> sizes{};
  std::map<std::uint64_t, Part> rest;  // reshuffled, or the folds would share validation rows
  Part test;
  for (auto& group : shuffled_groups(groups, derive_seed(seed, "folds", index / kFolds), kFolds)) {
    const auto fold = std::ranges::min_element(sizes) - sizes.begin();
    sizes[fold] += group.size();
    move_rows(group, fold == index % kFolds
                         ? test
                         : rest[derive_seed(seed, "valid", index, groups[group.front()])]);
  }
  std::vector<Part> ordered;
  ordered.reserve(rest.size());
  for (auto& [rank, rows] : rest) ordered.push_back(std::move(rows));
  return complete(std::move(test), std::move(ordered), groups.size());
}

}  // namespace mogat
