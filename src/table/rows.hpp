#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/lines.hpp"

namespace mogat::table {

// A file's separator, header and columns are recognised from this many rows.
inline constexpr std::size_t kSampleRows = 1000;
inline constexpr std::size_t kMaxColumns = 16384;

struct Row {
  std::int64_t line = 0;  // 1-based, as an editor or a spreadsheet shows it
  std::vector<std::string> cells;
  std::string problem;  // why the cells cannot be trusted, if they cannot
};

// The rows of a file as they stand, titles and blank rows included. Calls throw InputError.
class Rows {
 public:
  virtual ~Rows() = default;

  virtual bool next(Row& row) = 0;
  // For a format that names its columns apart from its rows.
  virtual std::optional<std::vector<std::string>> columns() const { return std::nullopt; }
  // For a format that has a place for its keys, as SDF has for structures.
  virtual std::optional<std::size_t> key_column() const { return std::nullopt; }
  // The share read so far, where it is known.
  virtual std::optional<double> progress() const { return std::nullopt; }
};

// Recognises the cells that the table is about, such as molecules. The separator, the sheet and
// the first data row are those that yield such cells.
using IsKey = std::function<bool(std::string_view cell)>;

// Separated by tabs, commas, semicolons or bars; failing those, read as a SMILES file.
std::unique_ptr<Rows> delimited_rows(Lines lines, const IsKey& is_key);
// A SMILES file: the structure, white space, and then a name or more columns.
std::unique_ptr<Rows> smi_rows(Lines lines, const IsKey& is_key);
std::unique_ptr<Rows> parquet_rows(const std::filesystem::path& path);
// The named sheet of an .xlsx workbook or, with no name, the one that holds keys.
std::unique_ptr<Rows> workbook_rows(const std::filesystem::path& path, const std::string& sheet,
                                    const IsKey& is_key);

}  // namespace mogat::table
