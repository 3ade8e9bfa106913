#include "table/layout.hpp"

#include <algorithm>
#include <format>
#include <initializer_list>
#include <map>
#include <tuple>

#include "core/error.hpp"
#include "table/cells.hpp"

namespace mogat::table {
namespace {

bool is_any(std::string_view cell, std::initializer_list<std::string_view> words) {
  return std::ranges::contains(words, lower(cell));
}

bool names_molecules(std::string_view cell) {
  const auto name = lower(cell);
  return name.starts_with("smiles") || name.ends_with("smiles") ||
         is_any(name, {"smi", "structure"});
}

// Tells a mistyped molecule from a column's name.
bool resembles_smiles(std::string_view cell) {
  if (cell.find_first_of("BCNOPSFIcn") == std::string_view::npos) return false;
  bool bracket = false;
  return std::ranges::all_of(cell, [&](char letter) {
    bracket = letter == '[' || (bracket && letter != ']');
    return bracket || std::string_view("BCNOPSFIlrcnos0123456789()]=#-+./\\%@:* ").find(letter) !=
                          std::string_view::npos;
  });
}

std::ptrdiff_t filled(const Row& row) {
  return std::ssize(row.cells) - std::ranges::count(row.cells, "");
}

// The share of a column's filled cells that pass a test, over its first `limit` filled cells.
double share(const std::deque<Row>& rows, std::size_t column, const IsKey& test, int limit) {
  int seen = 0;
  int passed = 0;
  for (const auto& row : rows) {
    if (column >= row.cells.size() || row.cells[column].empty()) continue;
    passed += test(row.cells[column]);
    if (++seen == limit) break;
  }
  return seen == 0 ? 0 : static_cast<double>(passed) / seen;
}

// The width that most rows have.
std::size_t usual_width(const std::deque<Row>& rows) {
  std::map<std::size_t, int, std::greater<>> counts;
  for (const auto& row : rows) ++counts[row.cells.size()];
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

// Even a column that is mostly "n/a" is a candidate, or another would be chosen in silence.
bool is_numeric(const Table& table, std::size_t column) {
  return share(table.rows(), column, looks_numeric, kSampleRows) >= 0.2;
}

bool is_row_number(const Table& table, std::size_t column) {
  return is_any(table.columns()[column],
                {"", "unnamed: 0", "index", "id", "name", "#", "no", "no.", "row"}) &&
         share(
             table.rows(), column,
             [](std::string_view cell) {
               return cell.find_first_not_of("0123456789") == std::string_view::npos;
             },
             kSampleRows) == 1;
}

std::string list(const Table& table, const std::vector<std::size_t>& columns) {
  std::string text;
  for (const auto column : columns) {
    if (!text.empty()) text += column == columns.back() ? " and " : ", ";
    text += cite(table.columns()[column]);
  }
  return text;
}

std::vector<std::size_t> columns_where(const Table& table,
                                       const std::function<bool(std::size_t)>& test) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < table.columns().size(); ++column) {
    if (test(column)) columns.push_back(column);
  }
  return columns;
}

std::string list_all(const Table& table) {
  return list(table, columns_where(table, [](std::size_t) { return true; }));
}

}  // namespace

std::vector<std::string> take_header(std::deque<Row>& rows, const IsKey& is_key) {
  if (rows.empty()) return {};
  const auto width = usual_width(rows);
  // The column with most keys; a name such as "CO" or "P" in another one must not start the data.
  std::size_t key = 0;
  std::pair<double, double> most{0, 0};
  for (std::size_t column = 0; column < width; ++column) {
    const auto long_key = [&](std::string_view cell) { return cell.size() > 2 && is_key(cell); };
    const std::pair found{share(rows, column, long_key, 50), share(rows, column, is_key, 50)};
    if (found > most) std::tie(key, most) = std::pair(column, found);
  }
  const auto key_cell = [&](const Row& row) {
    return key < row.cells.size() ? std::string_view(row.cells[key]) : std::string_view();
  };
  auto data = std::ranges::find_if(rows, [&](const Row& row) { return is_key(key_cell(row)); });

  // Above the first key stand titles, the header and bad rows. Only a header has a name for the
  // keys, or else is as wide as the data and has no numbers.
  auto header = rows.end();
  std::tuple<bool, std::ptrdiff_t> best{false, 0};
  for (auto row = rows.begin(); row != data; ++row) {
    const bool named =
        std::ranges::any_of(row->cells, names_molecules) && (width == 1 || filled(*row) > 1);
    const bool plausible = !key_cell(*row).empty() && !resembles_smiles(key_cell(*row)) &&
                           std::ranges::none_of(row->cells, looks_numeric) &&
                           (width == 1 || filled(*row) > 1);
    const bool lone = filled(*row) == 1 && is_any(key_cell(*row), {"smiles"});
    const std::tuple rank{
        named || lone,
        std::min<std::ptrdiff_t>(filled(*row),
                                 std::ssize(data == rows.end() ? row->cells : data->cells))};
    if ((named || lone || plausible) && rank > best) std::tie(header, best) = std::pair(row, rank);
  }

  std::vector<std::string> columns;
  if (header != rows.end()) {
    columns = std::move(header->cells);
    rows.erase(rows.begin(), header + 1);
    // A lone "smiles" may head rows that also have names. Otherwise a surplus cell is a fault.
    if (columns.size() > 1) return columns;
  } else {
    const auto is_title = [&](const Row& row) {
      return width > 1 && filled(row) == 1 && !is_key(key_cell(row)) &&
             !resembles_smiles(key_cell(row));
    };
    while (rows.size() > 1 && is_title(rows.front())) rows.pop_front();
  }
  while (columns.size() < width) columns.push_back(std::format("column {}", columns.size() + 1));
  return columns;
}

std::size_t molecule_column(const Table& table, const std::string& asked,
                            const IsKey& is_molecule) {
  if (!asked.empty()) return table.column(asked);
  if (const auto fixed = table.key_column()) return *fixed;
  const auto named = [&](std::size_t column) { return names_molecules(table.columns()[column]); };
  auto found = columns_where(table, [&](std::size_t column) {
    return share(table.rows(), column, is_molecule, 100) > (named(column) ? 0 : 0.5);
  });
  // Flags and class letters such as "N" and "C" parse too.
  const auto only_letters = [&](std::size_t column) {
    const auto is_short = [](std::string_view cell) { return cell.size() <= 2; };
    return !named(column) && share(table.rows(), column, is_short, kSampleRows) == 1;
  };
  if (!std::ranges::all_of(found, only_letters) || !columns_where(table, named).empty()) {
    std::erase_if(found, only_letters);
  }
  if (found.empty()) found = columns_where(table, named);
  if (found.empty() && table.columns().size() == 1) return 0;
  if (found.size() == 1) return found.front();
  if (found.empty()) {
    throw InputError(std::format("{} has no column of SMILES among {}: name one with --smiles",
                                 table.name(), list_all(table)));
  }
  throw InputError(std::format("{} has {} columns of molecules, {}: choose one with --smiles",
                               table.name(), found.size(), list(table, found)));
}

std::vector<std::size_t> numeric_columns(const Table& table, std::size_t molecules) {
  return columns_where(table, [&](std::size_t column) {
    return column != molecules && is_numeric(table, column) && !is_row_number(table, column);
  });
}

std::vector<std::size_t> target_columns(const Table& table, const std::vector<std::string>& asked,
                                        std::size_t molecules) {
  std::vector<std::size_t> found;
  for (const auto& name : asked) {
    const auto column = table.column(name);
    if (column == molecules || std::ranges::contains(found, column)) {
      throw InputError(std::format("{}: the column {} is named twice", table.name(), cite(name)));
    }
    found.push_back(column);
  }
  if (!found.empty()) return found;

  found = numeric_columns(table, molecules);
  if (found.size() == 1) return found;
  if (found.empty()) {
    throw InputError(std::format("{} has no numeric column among {}: name the target with --target",
                                 table.name(), list_all(table)));
  }
  throw InputError(std::format("{} has {} numeric columns, {}: choose with --target", table.name(),
                               found.size(), list(table, found)));
}

std::optional<std::size_t> name_column(const Table& table, std::size_t molecules) {
  const auto text = columns_where(table, [&](std::size_t column) {
    const auto any = [](std::string_view) { return true; };
    return column != molecules && share(table.rows(), column, any, 1) > 0 &&
           !is_numeric(table, column);
  });
  for (const auto column : text) {
    const auto name = lower(table.columns()[column]);
    if (name.ends_with("name") || name.ends_with("id")) return column;
  }
  return text.empty() ? std::nullopt : std::optional(text.front());
}

}  // namespace mogat::table
