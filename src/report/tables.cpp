#include "report/tables.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "table/csv.hpp"

namespace mogat::report {
namespace {

bool is_control(char letter) { return static_cast<unsigned char>(letter) < ' ' || letter == 0x7f; }

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("\\`*_[]<>|~&$").find(letter) != std::string_view::npos) escaped += '\\';
    escaped += is_control(letter) ? ' ' : letter;
  }
  return escaped;
}

// Brackets and stars are braced because `\\` would read them as its arguments, and the rest of the
// braced ones because they form ligatures. pdfLaTeX knows accented Latin letters, but no Greek.
constexpr auto kLatex = std::to_array<std::pair<std::string_view, std::string_view>>({
    // clang-format off
    {"\\", R"(\textbackslash{})"}, {"{", R"(\{)"}, {"}", R"(\})"}, {"$", R"(\$)"}, {"&", R"(\&)"},
    {"#", R"(\#)"}, {"%", R"(\%)"}, {"_", R"(\_)"}, {"^", R"(\textasciicircum{})"},
    {"~", R"(\textasciitilde{})"}, {"<", R"(\textless{})"}, {">", R"(\textgreater{})"},
    {"|", R"(\textbar{})"}, {"`", R"(\textasciigrave{})"}, {"[", "{[}"}, {"]", "{]}"}, {"*", "{*}"},
    {"--", "-{}-{}"}, {"''", "'{}'{}"}, {",,", ",{},{}"},
    {"±", R"($\pm$)"}, {"−", "$-$"}, {"–", "--"}, {"²", "$^2$"}, {"₂", "$_2$"}, {"₃", "$_3$"},
    {"′", "$'$"}, {"≤", R"($\leq$)"}, {"≥", R"($\geq$)"},
    {"α", R"($\alpha$)"}, {"β", R"($\beta$)"}, {"γ", R"($\gamma$)"}, {"δ", R"($\delta$)"},
    {"ε", R"($\epsilon$)"}, {"ζ", R"($\zeta$)"}, {"η", R"($\eta$)"}, {"θ", R"($\theta$)"},
    {"ι", R"($\iota$)"}, {"κ", R"($\kappa$)"}, {"λ", R"($\lambda$)"}, {"μ", R"($\mu$)"},
    {"ν", R"($\nu$)"}, {"ξ", R"($\xi$)"}, {"π", R"($\pi$)"}, {"ρ", R"($\rho$)"},
    {"σ", R"($\sigma$)"}, {"τ", R"($\tau$)"}, {"υ", R"($\upsilon$)"}, {"φ", R"($\phi$)"},
    {"χ", R"($\chi$)"}, {"ψ", R"($\psi$)"}, {"ω", R"($\omega$)"}, {"Γ", R"($\Gamma$)"},
    {"Δ", R"($\Delta$)"}, {"Θ", R"($\Theta$)"}, {"Λ", R"($\Lambda$)"}, {"Π", R"($\Pi$)"},
    {"Σ", R"($\Sigma$)"}, {"Φ", R"($\Phi$)"}, {"Ψ", R"($\Psi$)"}, {"Ω", R"($\Omega$)"},
    // clang-format on
});

std::string latex_text(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const auto* rule = std::ranges::find_if(
        kLatex, [&](const auto& entry) { return text.starts_with(entry.first); });
    if (rule == kLatex.end()) {
      escaped += is_control(text.front()) ? ' ' : text.front();
      text.remove_prefix(1);
    } else {
      escaped += rule->second;
      text.remove_prefix(rule->first.size());
    }
  }
  return escaped;
}

// How a language writes one row.
struct Markup {
  std::string (*escape)(std::string_view);
  std::string_view start, between, end, strong_start, strong_end;

  std::string row(const std::vector<Cell>& cells) const {
    std::string line(start);
    for (const auto& cell : cells) {
      if (&cell != cells.data()) line += between;
      if (cell.strong) line += strong_start;
      line += escape(cell.text);
      if (cell.strong) line += strong_end;
    }
    return line.append(end);
  }

  std::string head(const Table& table) const {
    std::vector<Cell> cells;
    cells.reserve(table.columns.size());
    for (const auto& column : table.columns) cells.push_back({column.heading});
    return row(cells);
  }

  std::string body(const Table& table) const {
    std::string lines;
    for (const auto& cells : table.rows) lines += row(cells);
    return lines;
  }
};

}  // namespace

std::string to_markdown(const Table& table) {
  constexpr Markup kMarkup{markdown_text, "| ", " | ", " |\n", "**", "**"};
  std::string rule = "|";
  for (const auto& column : table.columns)
    rule += column.align == Align::kRight ? " ---: |" : " --- |";
  return kMarkup.head(table) + rule + "\n" + kMarkup.body(table) + "\n" +
         markdown_text(table.caption) + "\n";
}

std::string to_csv(const Table& table) {
  std::vector<std::string> fields;
  for (const auto& column : table.columns) {
    fields.insert(fields.end(), column.keys.begin(), column.keys.end());
  }
  auto text = table::csv_line(fields);
  for (const auto& row : table.rows) {
    fields.clear();
    for (const auto& cell : row) {
      if (cell.data.empty()) fields.push_back(cell.text);
      fields.insert(fields.end(), cell.data.begin(), cell.data.end());
    }
    text += table::csv_line(fields);
  }
  return text;
}

std::string to_latex(const Table& table) {
  constexpr Markup kMarkup{latex_text, "    ", " & ", " \\\\\n", R"(\textbf{\boldmath )", "}"};
  std::string columns;
  for (const auto& column : table.columns) {
    columns += column.align == Align::kWrap   ? R"(p{0.4\linewidth})"
               : column.align == Align::kLeft ? "l"
                                              : "r";
  }
  return join({"% Needs \\usepackage{booktabs}\n\\begin{table}\n  \\centering\n  \\caption{",
               latex_text(table.caption), "}\n  \\footnotesize\n  \\begin{tabular}{", columns,
               "}\n    \\toprule\n", kMarkup.head(table), "    \\midrule\n", kMarkup.body(table),
               "    \\bottomrule\n  \\end{tabular}\n\\end{table}\n"},
              "");
}

}  // namespace mogat::report
