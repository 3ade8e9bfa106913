#include "chem/sdf_rows.hpp"

#include <algorithm>
#include <format>
#include <unordered_map>

#include "chem/smiles.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "table/cells.hpp"

// RDKit reads each structure. Its SD reader is not used for the records around them, because it
// drops the fields and the line of any record whose structure is bad.
namespace mogat::chem {
namespace {

constexpr std::size_t kPipeLookAhead = 200'000;  // lines
constexpr std::size_t kRecordsAtOnce = 256;
constexpr std::size_t kTitle = 0;
constexpr std::size_t kStructure = 1;

// Of a line such as "> <logS> (1)".
std::optional<std::string> field_name(std::string_view line) {
  if (!line.starts_with('>')) return std::nullopt;
  const auto open = line.find('<');
  const auto close = line.rfind('>');
  if (open == std::string_view::npos || close <= open) return std::nullopt;
  return std::string(table::trim(line.substr(open + 1, close - open - 1)));
}

class SdfRows : public table::Rows {
 public:
  SdfRows(table::Lines lines, const std::filesystem::path& path, int threads)
      : lines_(std::move(lines)), threads_(threads) {
    if (path.empty()) {
      for (const auto& line : lines_.ahead(kPipeLookAhead)) note_field(line);
    } else {
      table::Lines survey(path);
      for (std::string line; survey.next(line);) note_field(line);
    }
    for (const auto& [name, column] : fields_) {
      if (table::lower(name) == "name") columns_[kTitle] = "title";
      if (table::lower(name) == "smiles") columns_[kStructure] = "structure_smiles";
    }
  }

  bool next(table::Row& row) override {
    if (ready_.empty()) read_some();
    if (ready_.empty()) return false;
    row = std::move(ready_.front());
    ready_.pop_front();
    return true;
  }

  std::optional<std::vector<std::string>> columns() const override { return columns_; }
  std::optional<std::size_t> key_column() const override { return kStructure; }
  std::optional<double> progress() const override { return lines_.progress(); }

 private:
  void note_field(const std::string& line) {
    const auto name = field_name(line);
    if (name && fields_.emplace(*name, columns_.size()).second) columns_.push_back(*name);
    if (columns_.size() > table::kMaxColumns) {
      throw InputError(
          std::format("{} is over the limit of {} fields", lines_.name(), table::kMaxColumns));
    }
  }

  void read_some() {
    for (table::Row row; ready_.size() < kRecordsAtOnce && read_record(row);) {
      ready_.push_back(std::move(row));
    }
    parallel_for(ready_.size(), threads_, [&](std::size_t i) {
      auto& structure = ready_[i].cells[kStructure];
      try {
        structure = mol_block_to_smiles(structure);
      } catch (const InputError& error) {
        structure.clear();
        ready_[i].problem = error.what();
      }
    });
  }

  // Leaves the structure as a molfile. Blank lines at the end of the file are no record.
  bool read_record(table::Row& row) {
    row = {.line = lines_.number() + 1, .cells = std::vector<std::string>(columns_.size())};
    std::string* field = nullptr;
    bool in_structure = true;
    bool blank = true;
    std::size_t bytes = 0;
    for (std::string line; lines_.next(line);) {
      if (line.starts_with("$$$$")) return true;
      bytes += line.size() + 1;
      if (bytes > table::kMaxLineBytes) {
        fail(row.line, "the record is over the limit of 1 MiB");
      }
      const auto place = lines_.number() - row.line;
      if (place == 0) row.cells[kTitle] = line;
      const bool empty = table::trim(line).empty();
      blank &= empty;
      if (const auto name = place > 3 ? field_name(line) : std::nullopt) {
        in_structure = false;
        field = &row.cells[column_of(*name)];
      } else if (in_structure) {
        row.cells[kStructure] += line + '\n';
        in_structure = !line.starts_with("M  END");
      } else if (line.starts_with("M  END")) {
        fail(lines_.number(), "a second structure ends here: is a $$$$ line missing?");
      } else if (empty) {
        field = nullptr;
      } else if (field != nullptr) {
        *field += (field->empty() ? "" : "\n") + line;
      }
    }
    return !blank;
  }

  std::size_t column_of(const std::string& name) const {
    const auto found = fields_.find(name);
    if (found != fields_.end()) return found->second;
    fail(lines_.number(), "the field " + table::cite(name) +
                              " first appears too late in a pipe: name the file instead");
  }

  [[noreturn]] void fail(std::int64_t line, const std::string& cause) const {
    throw InputError(std::format("{}:{}: {}", lines_.name(), line, cause));
  }

  table::Lines lines_;
  int threads_;
  std::vector<std::string> columns_ = {"name", "smiles"};
  std::unordered_map<std::string, std::size_t> fields_;
  std::deque<table::Row> ready_;
};

}  // namespace

bool starts_as_sdf(table::Lines& lines) {
  const auto& start = lines.ahead(4);
  if (start.size() < 4) return false;
  const auto counts = table::trim(start[3]);
  return counts.ends_with(" V2000") || counts.ends_with(" V3000");
}

std::unique_ptr<table::Rows> sdf_rows(table::Lines lines, const std::filesystem::path& path,
                                      int threads) {
  return std::make_unique<SdfRows>(std::move(lines), path, threads);
}

}  // namespace mogat::chem
