#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "table/table.hpp"

// Which row is the header, and what each column holds.
namespace mogat::table {

// Removes the header and any title from the front of `rows`, and returns the columns' names.
std::vector<std::string> take_header(std::deque<Row>& rows, const IsKey& is_key);

// These choose the columns that were asked for, or else the only one that can be meant. They
// throw an InputError that lists the candidates.
std::size_t molecule_column(const Table& table, const std::string& asked, const IsKey& is_molecule);
std::vector<std::size_t> target_columns(const Table& table, const std::vector<std::string>& asked,
                                        std::size_t molecules);

// The columns that could be a target.
std::vector<std::size_t> numeric_columns(const Table& table, std::size_t molecules);
// The column that names the molecules, if there is one.
std::optional<std::size_t> name_column(const Table& table, std::size_t molecules);

}  // namespace mogat::table
