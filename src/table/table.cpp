#include "table/table.hpp"

#include <algorithm>
#include <format>

#include "core/error.hpp"
#include "table/cells.hpp"
#include "table/layout.hpp"

namespace mogat::table {

Table::Table(std::string name, std::unique_ptr<Rows> source, const IsKey& is_key)
    : name_(std::move(name)), source_(std::move(source)) {
  for (Row row; rows_.size() < kSampleRows && read_filled(row);) rows_.push_back(std::move(row));
  auto named = source_->columns();
  columns_ = named ? std::move(*named) : take_header(rows_, is_key);
  if (columns_.empty()) throw InputError(name_ + " is empty");
  for (auto& column : columns_) column = std::string(trim(column));
  // Joined exports repeat their header.
  std::erase_if(rows_, [&](const Row& row) { return row.cells == columns_; });
  for (auto& row : rows_) fit(row);
}

std::optional<std::size_t> Table::find_column(std::string_view name) const {
  for (const bool exact : {true, false}) {
    const auto matches = [&](const std::string& column) {
      return exact ? column == name : lower(column) == lower(trim(name));
    };
    const auto count = std::ranges::count_if(columns_, matches);
    if (count > 1) {
      throw InputError(
          std::format("{} has {} columns named {}: rename them", name_, count, cite(name)));
    }
    if (count == 1) return std::ranges::find_if(columns_, matches) - columns_.begin();
  }
  return std::nullopt;
}

std::size_t Table::column(std::string_view name) const {
  if (const auto found = find_column(name)) return *found;
  std::vector<std::string> choices(columns_.size());
  std::ranges::transform(columns_, choices.begin(), cite);
  throw InputError(name_ + ": " + unknown_name("column", name, choices).what());
}

void Table::read_all() {
  for (Row row; read_data(row);) {
    if (rows_.size() == kMaxRowsInMemory) {
      throw InputError(std::format("{} is over the limit of {} rows", name_, kMaxRowsInMemory));
    }
    rows_.push_back(std::move(row));
  }
}

bool Table::next(Row& row) {
  if (rows_.empty()) return read_data(row);
  row = std::move(rows_.front());
  rows_.pop_front();
  return true;
}

// The next row that is not blank, without its trailing empty cells.
bool Table::read_filled(Row& row) {
  while (source_->next(row)) {
    for (auto& cell : row.cells) {
      if (const auto text = trim(cell); text.size() < cell.size()) cell = std::string(text);
    }
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    if (row.cells.size() > kMaxColumns) {
      throw InputError(std::format("{}:{}: the row is over the limit of {} columns", name_,
                                   row.line, kMaxColumns));
    }
    if (!row.cells.empty() || !row.problem.empty()) return true;
  }
  return false;
}

bool Table::read_data(Row& row) {
  while (read_filled(row)) {
    if (row.cells == columns_) continue;
    fit(row);
    return true;
  }
  return false;
}

void Table::fit(Row& row) const {
  if (row.cells.size() > columns_.size()) {
    row.problem =
        std::format("the row has {} cells under {} columns: is a separator in a cell unquoted?",
                    row.cells.size(), columns_.size());
    // The last column takes the surplus, so that no text is lost.
    const auto last = row.cells.begin() + std::ssize(columns_) - 1;
    *last = join({last, row.cells.end()}, ",");
  }
  row.cells.resize(columns_.size());
}

}  // namespace mogat::table
