#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "report/document.hpp"
#include "report/report.hpp"
#include "report/standings.hpp"

// The parts of a report. A section with no blocks is left out.
namespace mogat::report {

// scores.cpp
Section scores_section(const Standings& standings);
Table cost_table(const Standings& standings);
Figure cost_figure(const Standings& standings, std::span<const store::FinishedJob> jobs,
                   int epochs);
Table split_table(const Standings& standings);

// ensembles.cpp
Table ensemble_table(const Standings& standings);
Table blend_table(const Standings& standings);

// published.cpp
Table published_table(const Standings& standings);

// comparisons.cpp
Section comparison_section(const Standings& standings);

// The molecules that the points of plots stand for. Their sketches take most of a report's time
// and size, so each is kept once and each plot has an allowance.
struct Hovered {
  std::size_t most_points;   // of a panel
  std::size_t most_letters;  // of the SMILES that one figure may add
  std::vector<HoverMolecule> molecules;
  std::map<std::pair<const store::Table*, int>, int> index;
};

// predictions.cpp
Section prediction_section(const Standings& standings, Hovered& hovered);

// search.cpp. `jobs` are those of the dataset.
Section search_section(const store::Study& study, const store::DatasetResult& dataset,
                       std::span<const store::FinishedJob> jobs);

// solubility.cpp
Section solubility_section(const Standings& standings, const store::Study& study,
                           const Explainer& explain);

// record.cpp
Section data_section(const store::Table& table);
Chapter record_chapter(const store::Results& results);
std::vector<std::string> warnings(const store::Results& results);

}  // namespace mogat::report
