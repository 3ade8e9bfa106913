#include "report/page/page.hpp"

#include <zlib.h>

#include <array>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <charconv>
#include <inja/inja.hpp>

#include "report/page/assets.hpp"

namespace mogat::report {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMostRows = 300;  // the files have them all
constexpr std::array kAlignments = {"right", "left", "wrap"};
constexpr std::array kMarks = {"points", "estimates", "line", "steps", "bars", "guide"};

std::string base64(std::string_view bytes) {
  namespace it = boost::archive::iterators;
  using Encoder = it::base64_from_binary<it::transform_width<const char*, 6, 8>>;
  std::string text(Encoder(bytes.begin()), Encoder(bytes.end()));
  return text.append((3 - bytes.size() % 3) % 3, '=');
}

std::string deflated(std::string_view text) {
  auto size = compressBound(text.size());
  std::string bytes(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(bytes.data()), &size,
                reinterpret_cast<const Bytef*>(text.data()), text.size(), /*level=*/3) != Z_OK) {
    throw std::bad_alloc();
  }
  bytes.resize(size);
  return bytes;
}

// More digits would only add to the file.
Json rounded(std::vector<double> values) {
  for (double& value : values) {
    std::array<char, 32> text{};
    const auto* end =
        std::to_chars(text.begin(), text.end(), value, std::chars_format::general, 6).ptr;
    std::from_chars(text.begin(), end, value);
  }
  return values;
}

Json axis_json(const Axis& axis) {
  return {{"title", axis.title}, {"log", axis.log}, {"range", axis.range}, {"names", axis.names}};
}

Json panel_json(const Panel& panel) {
  auto all = Json::array();
  for (const auto& series : panel.series) {
    all.push_back({{"mark", kMarks.at(static_cast<std::size_t>(series.mark))},
                   {"colour", series.colour},
                   {"legend", series.legend},
                   {"x", rounded(series.x)},
                   {"y", rounded(series.y)},
                   {"xMargin", series.x_margin},
                   {"yMargin", series.y_margin},
                   {"notes", series.notes},
                   {"molecules", series.molecules}});
  }
  return {{"title", panel.title},
          {"inset", panel.inset},
          {"x", axis_json(panel.x)},
          {"y", axis_json(panel.y)},
          {"series", std::move(all)}};
}

// Turns a block into what the template reads, or into null if it is empty. The data of figures go
// to the script.
struct Blocks {
  Json figures = Json::array();

  Json operator()(const Paragraph& paragraph) const {
    return {{"kind", "paragraph"}, {"folded", false}, {"text", paragraph.text}};
  }

  Json operator()(const Drawing& drawing) const {
    return {{"kind", "drawing"},
            {"folded", false},
            {"name", drawing.name},
            {"caption", drawing.caption},
            {"svg", base64(drawing.svg)}};
  }

  Json operator()(const Table& table) const {
    if (table.rows.empty()) return nullptr;
    const auto cell = [&](std::size_t column, const std::string& text, bool strong) {
      const std::string style =
          kAlignments.at(static_cast<std::size_t>(table.columns.at(column).align));
      return Json{{"text", text}, {"style", strong ? style + " strong" : style}};
    };
    Json head;
    for (const auto& column : table.columns)
      head.push_back(cell(head.size(), column.heading, false));
    Json rows;
    for (const auto& cells : table.rows) {
      if (rows.size() == kMostRows) break;
      auto& row = rows.emplace_back();
      for (const auto& one : cells) row.push_back(cell(row.size(), one.text, one.strong));
    }
    const auto more = table.rows.size() - rows.size();
    return {{"kind", "table"},    {"folded", table.folded},
            {"name", table.name}, {"caption", table.caption},
            {"head", head},       {"rows", std::move(rows)},
            {"more", more}};
  }

  Json operator()(const Figure& figure) {
    if (figure.panels.empty()) return nullptr;
    Json panels;
    for (const auto& panel : figure.panels) panels.push_back(panel_json(panel));
    figures.push_back({{"name", figure.name},
                       {"columns", figure.columns},
                       {"aspect", figure.aspect},
                       {"panels", std::move(panels)}});
    return {{"kind", "figure"},
            {"folded", figure.folded},
            {"name", figure.name},
            {"caption", figure.caption},
            {"index", figures.size() - 1}};
  }
};

Json chapter_json(const Chapter& chapter, Blocks& convert) {
  auto sections = Json::array();
  for (const auto& section : chapter.sections) {
    Json blocks;
    for (const auto& block : section.blocks) {
      auto converted = std::visit(convert, block);
      if (converted.is_null()) continue;
      // A folded block shows the first sentence of its caption.
      const auto caption = converted.value("caption", std::string());
      converted["lead"] = caption.substr(0, caption.find(". "));
      blocks.push_back(std::move(converted));
    }
    if (!blocks.empty())
      sections.push_back({{"title", section.title}, {"blocks", std::move(blocks)}});
  }
  return {{"title", chapter.title}, {"sections", std::move(sections)}};
}

}  // namespace

std::string to_html(const Document& document) {
  Blocks convert;
  Json page = {{"summary", document.summary},
               {"warnings", document.warnings},
               {"verdicts", Json::array()},
               {"chapters", Json::array()}};
  for (const auto& verdict : document.verdicts) {
    page["verdicts"].push_back(
        {{"title", verdict.title}, {"headline", verdict.headline}, {"details", verdict.details}});
  }
  for (const auto& chapter : document.chapters)
    page["chapters"].push_back(chapter_json(chapter, convert));

  Json data = {{"figures", std::move(convert.figures)}, {"molecules", Json::array()}};
  for (const auto& [name, smiles, svg] : document.molecules) {
    data["molecules"].push_back({{"name", name}, {"smiles", smiles}, {"svg", svg}});
  }
  // Compressed, the sketches take a fraction of the room. As base 64, no name can end the script.
  page["data"] = base64(deflated(data.dump(-1, ' ', false, Json::error_handler_t::replace)));

  inja::Environment environment;
  environment.set_html_autoescape(true);
  environment.set_trim_blocks(true);
  environment.set_lstrip_blocks(true);
  environment.include_template("page.css", environment.parse(kPageStyle));
  // The scripts follow the template, because everything that passes through it is escaped.
  return environment.render(kPageTemplate, page)
      .append("<script>")
      .append(kPlotly)
      .append("</script>\n<script>")
      .append(kPageScript)
      .append("</script>\n");
}

}  // namespace mogat::report
