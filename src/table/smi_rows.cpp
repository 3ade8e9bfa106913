#include <algorithm>

#include "table/cells.hpp"
#include "table/rows.hpp"

namespace mogat::table {
namespace {

// At most `width` words; the last takes the rest of the line.
std::vector<std::string> split_words(std::string_view text, std::size_t width) {
  std::vector<std::string> cells;
  const auto blank = text.contains('\t') ? '\t' : ' ';
  if (blank == ' ') text = trim(text);
  while (!text.empty()) {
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

class SmiRows : public Rows {
 public:
  SmiRows(Lines lines, IsKey is_key) : lines_(std::move(lines)), is_key_(std::move(is_key)) {
    std::vector<std::size_t> widths;
    std::size_t named = 0;
    for (const auto& text : lines_.ahead(kSampleRows)) {
      const auto words = split_words(text, kMaxColumns);
      if (words.empty() || words.front().starts_with('#')) continue;
      widths.push_back(words.size());
      named += words.size() > 1 && !is_key_(words[1]);
    }
    // Names hold spaces, so there are only as many columns as nearly every line fills.
    std::ranges::sort(widths);
    if (!widths.empty()) width_ = std::max(width_, widths[widths.size() / 10]);
    has_names_ = 2 * named > widths.size();
  }

  bool next(Row& row) override {
    std::string text;
    if (!lines_.next(text)) return false;
    row = {.line = lines_.number()};
    if (text.starts_with('#')) return true;  // a comment
    const bool tabs = text.contains('\t');
    row.cells = split_words(text, tabs ? kMaxColumns : width_);
    // Among lines without names, "CC O" is a broken structure and not ethane.
    if (!has_names_ && !tabs && row.cells.size() > 1 && is_key_(row.cells[1])) row.cells = {text};
    return true;
  }

  std::optional<double> progress() const override { return lines_.progress(); }

 private:
  Lines lines_;
  IsKey is_key_;
  std::size_t width_ = 2;
  bool has_names_ = false;
};

}  // namespace

std::unique_ptr<Rows> smi_rows(Lines lines, const IsKey& is_key) {
  return std::make_unique<SmiRows>(std::move(lines), is_key);
}

}  // namespace mogat::table
