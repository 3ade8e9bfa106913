#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <format>
#include <map>

#include "core/error.hpp"
#include "core/hyperparameters.hpp"
#include "table/cells.hpp"
#include "table/rows.hpp"
#include "table/zipped_xml.hpp"

// Office Open XML is read over minizip and Expat. FreeXL, the one packaged reader, turns #DIV/0!
// into 0 and drops inline strings.
namespace mogat::table {
namespace {

template <class Number>
std::optional<Number> number(std::string_view text) {
  Number value{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return value;
}

// Whether a number format shows days or years, outside its quoted and bracketed parts.
bool shows_date(std::string_view format) {
  char closer = 0;
  for (std::size_t i = 0; i < format.size(); ++i) {
    const char letter = format[i];
    if (closer != 0) {
      if (letter == closer) closer = 0;
    } else if (letter == '"' || letter == '[') {
      closer = letter == '[' ? ']' : '"';
    } else if (letter == '\\') {
      ++i;
    } else if (std::string_view("dDyY").contains(letter)) {
      return true;
    }
  }
  return false;
}

// The text runs up to the end of `element`, less the phonetic ones.
std::string read_text(ZippedXml& xml, std::string_view element) {
  std::string text;
  bool phonetic = false;
  for (Tag tag; xml.next(tag) && !tag.closes(element);) {
    if (tag.name == "rPh") phonetic = !tag.end;
    if (tag.closes("t") && !phonetic) text += tag.text;
  }
  return text;
}

struct Sheet {
  std::string name;
  std::string member;
  bool hidden = false;
};

// What the sheets of a workbook share.
struct Workbook {
  explicit Workbook(std::filesystem::path file) : path(std::move(file)) {
    std::map<std::string, std::string> members;
    each_tag("xl/_rels/workbook.xml.rels", [&](const Tag& tag, ZippedXml&) {
      if (!tag.opens("Relationship")) return;
      const auto target = tag.attribute("Target");
      members[tag.attribute("Id")] = target.starts_with('/') ? target.substr(1) : "xl/" + target;
    });
    each_tag("xl/workbook.xml", [&](const Tag& tag, ZippedXml&) {
      if (tag.opens("workbookPr")) {
        from_1904 = tag.attribute("date1904") == "1" || tag.attribute("date1904") == "true";
      } else if (tag.opens("sheet")) {
        sheets.push_back({tag.attribute("name"), members[tag.attribute("id")],
                          lower(tag.attribute("state")).ends_with("hidden")});
      }
    });
    if (sheets.empty()) {
      throw InputError(path.string() +
                       " is a zip archive but no .xlsx workbook: unpack it, or save "
                       "it as .xlsx or CSV");
    }
    each_tag("xl/sharedStrings.xml", [&](const Tag& tag, ZippedXml& xml) {
      if (tag.opens("si")) strings.push_back(read_text(xml, "si"));
    });
    std::map<int, bool> own_formats;
    bool of_cells = false;
    each_tag("xl/styles.xml", [&](const Tag& tag, ZippedXml&) {
      const int id = number<int>(tag.attribute("numFmtId")).value_or(0);
      if (tag.opens("numFmt")) own_formats.emplace(id, shows_date(tag.attribute("formatCode")));
      if (tag.name == "cellXfs") of_cells = !tag.end;
      if (!of_cells || !tag.opens("xf")) return;
      date_styles.push_back(own_formats.contains(id) ? own_formats[id] : id >= 14 && id <= 22);
    });
  }

  void each_tag(const std::string& member,
                const std::function<void(const Tag&, ZippedXml&)>& visit) const {
    ZippedXml xml(path, member);
    for (Tag tag; xml.next(tag);) visit(tag, xml);
  }

  // A date must not pass for a measurement: spreadsheets make one of a typed "1.5" or "1-2".
  std::string show_number(double value, std::size_t style) const {
    using namespace std::chrono;
    const bool date = style < date_styles.size() && date_styles[style] && value >= 0 && value < 3e6;
    if (!date) {
      return value == std::trunc(value) && std::abs(value) < 1e15
                 ? std::to_string(static_cast<std::int64_t>(value))
                 : to_string(Value(value));
    }
    const sys_days start = from_1904 ? 1904y / 1 / 1 : 1899y / 12 / 30;
    const auto time = start + seconds(std::llround(value * 86'400));
    return value == std::trunc(value) ? std::format("{:%F}", time) : std::format("{:%F %T}", time);
  }

  std::filesystem::path path;
  std::vector<Sheet> sheets;
  std::vector<std::string> strings;
  std::vector<bool> date_styles;
  bool from_1904 = false;
};

class SheetRows : public Rows {
 public:
  SheetRows(std::shared_ptr<const Workbook> book, const Sheet& sheet)
      : book_(std::move(book)), xml_(book_->path, sheet.member) {}

  bool next(Row& row) override {
    for (Tag tag; xml_.next(tag);) {
      if (tag.opens("row")) {
        line_ = number<std::uint32_t>(tag.attribute("r")).value_or(line_ + 1);
        row = {.line = line_};
      } else if (tag.opens("c")) {
        const auto column = column_of(tag.attribute("r"), row.cells.size());
        row.cells.resize(std::max(row.cells.size(), column + 1));
        row.cells[column] = read_cell(tag);
      } else if (tag.closes("row")) {
        return true;
      }
    }
    return false;
  }

  std::optional<double> progress() const override { return xml_.progress(); }

 private:
  // "AB7" is in column 27, from 0. A cell without a reference follows the one before.
  std::size_t column_of(std::string_view reference, std::size_t following) const {
    std::size_t count = 0;
    for (const char letter : reference.substr(0, 4)) {
      if (letter >= 'A' && letter <= 'Z') count = 26 * count + (letter - 'A' + 1);
    }
    const auto column = count == 0 ? following : count - 1;
    if (column >= kMaxColumns) fail("a cell is beyond the last column");
    return column;
  }

  std::string read_cell(const Tag& start) {
    std::string value;
    std::optional<std::string> formula;
    for (Tag tag; xml_.next(tag) && !tag.closes("c");) {
      if (tag.opens("is")) value = read_text(xml_, "is");
      if (tag.closes("v")) value = tag.text;
      if (tag.closes("f")) formula = tag.text;
    }
    const auto type = start.attribute("t");
    // A formula that was never calculated is no empty cell.
    if (value.empty()) return formula && type != "str" ? "=" + *formula : "";
    if (type == "b") return value == "0" ? "FALSE" : "TRUE";
    if (type == "s") {
      const auto index = number<std::size_t>(value).value_or(SIZE_MAX);
      if (index >= book_->strings.size()) fail("a cell's text is missing");
      return book_->strings[index];
    }
    const auto numeric = type.empty() || type == "n" ? number<double>(value) : std::nullopt;
    const auto style = number<std::size_t>(start.attribute("s")).value_or(0);
    return numeric ? book_->show_number(*numeric, style) : value;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(std::format("{}:{}: {}", book_->path.string(), line_, cause));
  }

  std::shared_ptr<const Workbook> book_;
  ZippedXml xml_;
  std::int64_t line_ = 0;
};

// Short words such as "No" and "CO" on a sheet of notes parse too.
bool holds_keys(SheetRows rows, const IsKey& is_key) {
  Row row;
  for (std::size_t i = 0; i < kSampleRows && rows.next(row); ++i) {
    const auto long_key = [&](const auto& cell) { return cell.size() > 2 && is_key(trim(cell)); };
    if (std::ranges::any_of(row.cells, long_key)) return true;
  }
  return false;
}

}  // namespace

std::unique_ptr<Rows> workbook_rows(const std::filesystem::path& path, const std::string& sheet,
                                    const IsKey& is_key) {
  const auto book = std::make_shared<const Workbook>(path);
  const auto* found = &book->sheets.front();
  std::vector<std::string> names;
  for (const auto& candidate : book->sheets) {
    if (sheet.empty()) {
      if (candidate.hidden || !holds_keys(SheetRows(book, candidate), is_key)) continue;
      found = &candidate;
    } else if (lower(candidate.name) == lower(sheet)) {
      return std::make_unique<SheetRows>(book, candidate);
    }
    names.push_back(cite(candidate.name));
  }
  if (!sheet.empty()) {
    throw InputError(path.string() + ": " + unknown_name("sheet", sheet, names).what());
  }
  if (names.size() > 1) {
    throw InputError(std::format("{0} has molecules on {1} sheets, {2}: choose one as {0}#SHEET",
                                 path.string(), names.size(), join(names)));
  }
  return std::make_unique<SheetRows>(book, *found);
}

}  // namespace mogat::table
