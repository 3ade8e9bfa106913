#include <arrow/csv/parser.h>

#include <algorithm>
#include <format>
#include <ranges>

#include "core/error.hpp"
#include "table/cells.hpp"
#include "table/rows.hpp"

namespace mogat::table {
namespace {

using Cells = std::vector<std::string>;

constexpr int kMaxRecordLines = 1000;
constexpr std::size_t kJudgedLines = 50;

// Absent while a quoted cell is still open. Arrow's table reader wants rows of one width and
// counts no lines, so its parser is handed a record at a time.
std::optional<Cells> split_record(const std::string& text, char separator, bool quoting = true) {
  auto options = arrow::csv::ParseOptions::Defaults();
  options.delimiter = separator;
  options.quoting = quoting;
  options.ignore_empty_lines = false;
  arrow::csv::BlockParser parser(options, /*num_cols=*/-1, /*first_row=*/-1, /*max_num_rows=*/1);
  std::uint32_t used = 0;
  if (!parser.Parse(text + '\n', &used).ok() || parser.num_rows() == 0) return std::nullopt;
  Cells cells;
  const auto status = parser.VisitLastRow([&](const std::uint8_t* data, std::uint32_t size, bool) {
    cells.emplace_back(data, data + size);
    return arrow::Status::OK();
  });
  return status.ok() ? std::optional(std::move(cells)) : std::nullopt;
}

bool has_key(const Cells& cells, const IsKey& is_key) {
  return std::ranges::any_of(cells, [&](const auto& cell) { return is_key(trim(cell)); });
}

// How well a separator fits: the lines in which it frees a key, and then those that it divides.
// Counting separators alone would be misled by decimal commas and by chemical names.
std::pair<int, int> fitness(const std::deque<std::string>& lines, std::size_t count, char separator,
                            const IsKey& is_key) {
  auto [with_key, divided] = std::pair{0, 0};
  for (const auto& line : lines | std::views::take(count)) {
    const auto cells = split_record(line, separator).value_or(Cells{});
    with_key += has_key(cells, is_key);
    divided += separator != '|' && cells.size() > 1 && !is_key(trim(line));
  }
  return {with_key, divided};
}

// Whether most lines are a key, a space, and something that is no key.
bool is_smiles_file(const std::deque<std::string>& lines, const IsKey& is_key, int with_key) {
  const auto named = [&](std::string_view line) {
    line = trim(line);
    const auto space = line.find(' ');
    return space != std::string_view::npos && is_key(line.substr(0, space)) && !is_key(line) &&
           !is_key(trim(line.substr(space)));
  };
  return std::ranges::count_if(lines | std::views::take(kJudgedLines), named) > with_key;
}

class DelimitedRows : public Rows {
 public:
  DelimitedRows(Lines lines, char separator, IsKey is_key)
      : lines_(std::move(lines)), separator_(separator), is_key_(std::move(is_key)) {}

  bool next(Row& row) override {
    std::string text;
    if (!lines_.next(text)) return false;
    row = {.line = lines_.number()};
    auto cells = split_record(text, separator_);
    row.cells = cells ? std::move(*cells) : read_on(text, row.line);
    // This is how a table of one column keeps an empty row apart from a blank line.
    if (text == "\"\"") row.problem = "the row is empty";
    return true;
  }

  std::optional<double> progress() const override { return lines_.progress(); }

 private:
  // A record whose quoted cell holds line breaks.
  Cells read_on(std::string text, std::int64_t first_line) {
    const auto unclosed = [&] {
      return InputError(
          std::format("{}:{}: a quote is opened and never closed", lines_.name(), first_line));
    };
    Cells lines{text};
    std::optional<Cells> cells;
    while (!cells) {
      auto& more = lines.emplace_back();
      if (lines.size() > kMaxRecordLines || text.size() > kMaxLineBytes || !lines_.next(more)) {
        throw unclosed();
      }
      text += '\n' + more;
      if (more.contains('"')) cells = split_record(text, separator_);
    }
    // A stray quote that a later row happens to close would swallow the rows between.
    const auto is_row = [&](std::string line) {
      std::erase(line, '"');
      const auto own = split_record(line, separator_, /*quoting=*/false).value_or(Cells{});
      return own.size() + 1 >= cells->size() && has_key(own, is_key_);
    };
    if (std::ranges::count_if(lines, is_row) > 1) throw unclosed();
    return *cells;
  }

  Lines lines_;
  char separator_;
  IsKey is_key_;
};

}  // namespace

std::unique_ptr<Rows> delimited_rows(Lines lines, const IsKey& is_key) {
  const auto& sample = lines.ahead(kSampleRows);
  char separator = '\t';
  std::pair<int, int> best{0, 0};
  for (const auto count : {kJudgedLines, kSampleRows}) {
    if (best.first > 0) break;
    for (const char candidate : {'\t', ';', ',', '|'}) {
      const auto found = fitness(sample, count, candidate, is_key);
      if (found > best) std::tie(best, separator) = std::pair(found, candidate);
    }
  }
  if (is_smiles_file(sample, is_key, best.first)) return smi_rows(std::move(lines), is_key);
  return std::make_unique<DelimitedRows>(std::move(lines), separator, is_key);
}

}  // namespace mogat::table
