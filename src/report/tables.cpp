#include "report/tables.hpp"

#include <algorithm>
#include <format>
#include <string_view>
#include <utility>

#include "table/csv.hpp"

namespace mogat::report {
namespace {

constexpr int kLongestWord = 20;
constexpr std::size_t kRowsOnAPage = 50;

bool is_control(char letter) { return static_cast<unsigned char>(letter) < ' ' || letter == 0x7f; }

std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("\\`*_[]<>|~&$").contains(letter)) escaped += '\\';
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
  for (int unbroken = 0; !text.empty();) {
    // A SMILES or a path has no space at which to wrap.
    unbroken = text.front() == ' ' ? 0 : unbroken + 1;
    if (unbroken > kLongestWord && (text.front() & 0xc0) != 0x80) {
      escaped += R"(\allowbreak{})";
      unbroken = 0;
    }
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

constexpr std::string_view kFloatingTable = R"(% Needs \usepackage{{booktabs{6}}}
\begin{{table}}
  \centering
  \caption{{{0}}}
  \footnotesize
  \begin{{{4}}}{5}{{{1}}}
{2}{3}
  \end{{{4}}}
\end{{table}}
)";

constexpr std::string_view kLongTable = R"(% Needs \usepackage{{array,booktabs,longtable}}
{{\footnotesize
\begin{{longtable}}{{{1}}}
  \caption{{{0}}} \\
{2}  \endfirsthead
{2}  \endhead
{3}
\end{{longtable}}}}
)";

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
  const bool is_long = table.rows.size() > kRowsOnAPage;
  std::string columns;
  for (const auto& column : table.columns) {
    if (column.align == Align::kWrap) {
      columns += R"(>{\raggedright\arraybackslash})";
      columns += is_long ? R"(p{0.4\linewidth})" : "X";
    } else {
      columns += column.align == Align::kLeft ? "l" : "r";
    }
  }
  const auto caption = latex_text(table.caption);
  const auto head = "    \\toprule\n" + kMarkup.head(table) + "    \\midrule\n";
  const auto body = kMarkup.body(table) + "    \\bottomrule";
  if (is_long) return std::format(kLongTable, caption, columns, head, body);
  const bool wraps = columns.contains('X');
  return std::format(kFloatingTable, caption, columns, head, body, wraps ? "tabularx" : "tabular",
                     wraps ? R"({\linewidth})" : "", wraps ? ",tabularx" : "");
}

}  // namespace mogat::report
