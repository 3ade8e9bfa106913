#include <arrow/csv/parser.h>

#include <algorithm>
#include <deque>
#include <format>
#include <limits>

#include "core/error.hpp"
#include "table/cells.hpp"
#include "table/rows.hpp"

namespace mogat::table {
namespace {

using Cells = std::vector<std::string>;

// Text whose first lines are read ahead, to learn how it is separated.
class TextRows : public Rows {
 public:
  explicit TextRows(Lines lines) : lines_(std::move(lines)) {
    std::string text;
    while (sample_.size() < kSampleRows && lines_.next(text)) sample_.push_back(text);
  }
  std::optional<double> progress() const override { return lines_.progress(); }

 protected:
  const std::deque<std::string>& sample() const { return sample_; }
  const std::string& name() const { return lines_.name(); }
  std::int64_t line() const { return lines_.number() - std::ssize(sample_); }

  bool next_line(std::string& text) {
    if (sample_.empty()) return lines_.next(text);
    text = std::move(sample_.front());
    sample_.pop_front();
    return true;
  }

 private:
  Lines lines_;
  std::deque<std::string> sample_;
};

// Absent while a quoted cell is still open. Arrow's table reader wants rows of one width and
// counts no lines, so its parser is handed a record at a time.
std::optional<Cells> split_record(const std::string& text, char separator) {
  auto options = arrow::csv::ParseOptions::Defaults();
  options.delimiter = separator;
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

class DelimitedRows : public TextRows {
 public:
  DelimitedRows(Lines lines, const IsKey& is_key) : TextRows(std::move(lines)) {
    // Counting separators would be misled by decimal commas and by chemical names.
    std::pair<int, int> best{0, 0};
    for (const char separator : {'\t', ';', ',', '|'}) {
      auto [with_key, divided] = std::pair{0, 0};
      for (std::size_t i = 0; i < sample().size() && (i < 50 || with_key + best.first == 0); ++i) {
        const auto cells = split_record(sample()[i], separator).value_or(Cells{});
        with_key +=
            std::ranges::any_of(cells, [&](const auto& cell) { return is_key(trim(cell)); });
        divided += separator != '|' && cells.size() > 1 && !is_key(trim(sample()[i]));
      }
      if (std::pair(with_key, divided) > best) {
        best = {with_key, divided};
        separator_ = separator;
      }
    }
  }

  bool next(Row& row) override {
    std::string text;
    if (!next_line(text)) return false;
    row = {.line = line()};
    auto cells = split_record(text, separator_);
    for (std::string more; !cells;) {
      if (line() - row.line == kMaxRecordLines || text.size() > kMaxLineBytes || !next_line(more)) {
        throw InputError(
            std::format("{}:{}: a quote is opened and never closed", name(), row.line));
      }
      text += '\n' + more;
      if (more.find('"') != std::string::npos) cells = split_record(text, separator_);
    }
    row.cells = std::move(*cells);
    return true;
  }

 private:
  static constexpr int kMaxRecordLines = 1000;
  char separator_ = '\t';
};

// At most `width` words; the last takes the rest of the line.
Cells split_words(std::string_view text, std::size_t width) {
  Cells cells;
  const auto blank = text.find('\t') == std::string_view::npos ? ' ' : '\t';
  for (text = trim(text); !text.empty();) {
    auto end = cells.size() + 1 < width ? text.find(blank) : std::string_view::npos;
    // An extended SMILES goes on past its space: "CC |...|".
    if (cells.empty() && end != std::string_view::npos && text.substr(end).starts_with(" |")) {
      end = text.find(' ', end + 1);
    }
    cells.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), cells.back().size() + 1));
    if (blank == ' ') text = trim(text);
  }
  return cells;
}

class SmiRows : public TextRows {
 public:
  explicit SmiRows(Lines lines) : TextRows(std::move(lines)) {
    // Names hold spaces, so there are only as many columns as nearly every line fills.
    std::vector<std::size_t> widths;
    for (const auto& text : sample()) {
      if (const auto width = split_words(text, kMaxColumns).size()) widths.push_back(width);
    }
    std::ranges::sort(widths);
    if (!widths.empty()) width_ = std::max(width_, widths[widths.size() / 10]);
  }

  bool next(Row& row) override {
    std::string text;
    if (!next_line(text)) return false;
    const bool tabs = text.find('\t') != std::string::npos;
    row = {.line = line(), .cells = split_words(text, tabs ? kMaxColumns : width_)};
    return true;
  }

 private:
  std::size_t width_ = 2;
};

}  // namespace

std::unique_ptr<Rows> delimited_rows(Lines lines, const IsKey& is_key) {
  return std::make_unique<DelimitedRows>(std::move(lines), is_key);
}

std::unique_ptr<Rows> smi_rows(Lines lines) { return std::make_unique<SmiRows>(std::move(lines)); }

}  // namespace mogat::table
