#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "table/rows.hpp"

namespace mogat::table {

inline constexpr std::size_t kMaxRowsInMemory = 5'000'000;

// A stream of data rows under named columns. Titles and blank rows are passed over, and every row
// has one cell a column, without the spaces around it. Calls throw InputError.
class Table {
 public:
  Table(std::string name, std::unique_ptr<Rows> source, const IsKey& is_key);

  const std::string& name() const { return name_; }
  // "column 1" and so on where the file has no header.
  const std::vector<std::string>& columns() const { return columns_; }
  // Whatever the letter case. `column` throws an error that lists the columns.
  std::optional<std::size_t> find_column(std::string_view name) const;
  std::size_t column(std::string_view name) const;

  // The rows read ahead and not yet taken: at first a sample, and after `read_all` all of them.
  const std::deque<Row>& rows() const { return rows_; }
  void read_all();
  bool next(Row& row);
  std::optional<std::size_t> key_column() const { return source_->key_column(); }
  std::optional<double> progress() const { return source_->progress(); }

 private:
  bool read_filled(Row& row);
  bool read_data(Row& row);
  void fit(Row& row) const;

  std::string name_;
  std::unique_ptr<Rows> source_;
  std::vector<std::string> columns_;
  std::deque<Row> rows_;
};

}  // namespace mogat::table
