#include "chem/split_file.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "core/error.hpp"
#include "table/cells.hpp"

namespace mogat::chem {
namespace {

// Null for a word that names no part.
std::vector<std::int32_t> Split::* part_named(std::string_view cell) {
  const auto word = table::lower(cell);
  if (word == "train" || word == "training") return &Split::train;
  if (word == "valid" || word == "val" || word == "validation") return &Split::valid;
  return word == "test" ? &Split::test : nullptr;
}

bool is_part(std::string_view cell) { return part_named(cell) != nullptr; }

// One whose commonest word is misspelt counts too, so that it is refused and not passed over.
bool holds_parts(const table::Table& table, std::size_t column) {
  Split found;
  for (const auto& row : table.rows()) {
    if (const auto part = part_named(row.cells[column])) (found.*part).push_back(0);
  }
  const std::array counts{found.train.size(), found.valid.size(), found.test.size()};
  return std::ranges::count(counts, 0U) <= 1 || 2 * std::ranges::max(counts) > table.rows().size();
}

Split read_column(const table::Table& table, std::size_t column, const Dataset& dataset) {
  Split split;
  for (std::int32_t i = 0; i < std::ssize(dataset.rows); ++i) {
    const auto& row = table.rows()[dataset.rows[i]];
    const auto part = part_named(row.cells[column]);
    if (part == nullptr) {
      throw InputError(std::format("{}:{}: {} is not train, valid or test", table.name(), row.line,
                                   table::cite(row.cells[column])));
    }
    (split.*part).push_back(i);
  }
  return split;
}

}  // namespace

std::vector<Split> read_split_file(const Records& records, std::filesystem::path path,
                                   std::optional<int> count) {
  if (is_directory(path)) path /= records.dataset.name + ".csv";
  table::Table table(path.string(), table::delimited_rows(table::Lines(path), is_part), is_part);
  table.read_all();

  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.columns().size(); ++column) {
    if (holds_parts(table, column)) columns.push_back(column);
  }
  if (columns.empty()) throw InputError(table.name() + " has no column of train, valid and test");
  if (std::ssize(table.rows()) != records.data_rows) {
    throw InputError(
        std::format("{} has {} rows, but {} has {}: a split file has one for each data row",
                    table.name(), table.rows().size(), records.source, records.data_rows));
  }
  if (count > std::ssize(columns)) {
    throw InputError(std::format("{} holds {} splits, but --splits asks for {}", table.name(),
                                 columns.size(), *count));
  }
  std::vector<Split> splits(count.value_or(columns.size()));
  for (std::size_t k = 0; k < splits.size(); ++k)
    splits[k] = read_column(table, columns[k], records.dataset);
  return splits;
}

}  // namespace mogat::chem
