#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

// What a report says, apart from the form that it is written in. Every string is plain text, so
// that each writer escapes all of it and no name can become markup.
namespace mogat::report {

struct Cell {
  std::string text;
  // For CSV: a value for each of the column's keys, unrounded. Without any, the text stands.
  std::vector<std::string> data;
  bool strong = false;
};

enum class Align { kRight, kLeft, kWrap };

struct Column {
  std::string heading;
  std::vector<std::string> keys;  // the CSV columns that it becomes
  Align align = Align::kRight;
};

// One without rows is not shown, and has no files.
struct Table {
  std::string name;  // of its files
  std::string caption;
  std::vector<Column> columns;
  std::vector<std::vector<Cell>> rows;
  bool folded = false;  // the page shows it only on request
};

enum class Mark { kPoints, kEstimates, kLine, kSteps, kBars, kGuide };

struct Series {
  Mark mark = Mark::kPoints;
  std::string colour;
  std::string legend;  // empty: not in the legend
  std::vector<double> x;
  std::vector<double> y;
  // Each of these is empty, or has an entry a point.
  std::vector<double> x_margin;
  std::vector<double> y_margin;
  std::vector<std::string> notes;  // shown on hovering
  std::vector<int> molecules;      // likewise; indices into the Document's
};

struct Axis {
  std::string title;
  bool log = false;
  std::vector<double> range;       // empty: as the data need
  std::vector<std::string> names;  // for the values 0, 1, 2 and so on
};

struct Panel {
  std::string title;
  std::string inset;
  Axis x;
  Axis y;
  std::vector<Series> series;
};

struct Figure {
  std::string name;
  std::string caption;
  int columns = 2;
  double aspect = 0.7;        // a panel's height over its width
  std::vector<Panel> panels;  // without any, the figure is not shown
  bool folded = false;
};

struct Drawing {
  std::string name;
  std::string caption;
  std::string svg;
};

struct Paragraph {
  std::string text;
};

using Block = std::variant<Paragraph, Table, Figure, Drawing>;

struct Section {
  std::string title;
  std::vector<Block> blocks;
};

struct Chapter {
  std::string title;
  std::vector<Section> sections;
};

// On one target of one dataset.
struct Verdict {
  std::string dataset;
  std::string target;
  std::string title;
  std::string headline;
  std::vector<std::string> details;
  std::optional<std::string> leader;  // has the least mean test RMSE
  std::optional<std::string> winner;  // the leader, if it is shown to beat every other model
  std::vector<std::string> tied;      // cannot be told apart from the leader
};

struct HoverMolecule {
  std::string name;
  std::string smiles;
  std::string svg;
};

struct Document {
  std::string summary;
  std::vector<std::string> warnings;  // what is missing, failed or left out
  std::vector<Verdict> verdicts;
  std::vector<Chapter> chapters;
  std::vector<HoverMolecule> molecules;
};

}  // namespace mogat::report
