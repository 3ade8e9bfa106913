#include "report/report.hpp"

#include <algorithm>
#include <format>

#include "core/file.hpp"
#include "core/parallel.hpp"
#include "draw/picture.hpp"
#include "report/page/page.hpp"
#include "report/sections/sections.hpp"
#include "report/tables.hpp"
#include "report/verdict.hpp"

namespace mogat::report {
namespace {

// What all plots of predictions may hold together, and what one of them may.
constexpr std::size_t kPagePoints = 150'000;
constexpr std::size_t kPanelPoints = 3000;
constexpr std::size_t kPageLetters = 270'000;
constexpr std::size_t kFigureLetters = 90'000;

Hovered allowance(const store::Results& results) {
  std::size_t figures = 0;
  for (const auto& dataset : results.datasets) figures += dataset.table.target_names.size();
  figures = std::max<std::size_t>(figures, 1);
  const auto panels = figures * std::max<std::size_t>(results.study.models.size(), 1);
  return {.most_points = std::min(kPanelPoints, kPagePoints / panels),
          .most_letters = std::min(kFigureLetters, kPageLetters / figures)};
}

std::span<const store::FinishedJob> jobs_of(const store::Results& results,
                                            const std::string& name) {
  return std::ranges::equal_range(
      results.jobs, name, {},
      [](const store::FinishedJob& job) -> const std::string& { return job.key.search.dataset; });
}

std::string summary(const store::Results& results) {
  const auto& study = results.study;
  return std::format(
      "{} on {}, with {} a search: {}. Started {}.", counted(std::ssize(study.models), "model"),
      counted(std::ssize(results.datasets), "dataset"), counted(study.trials, "trial"),
      counted(std::ssize(results.jobs), "job"), results.runs.front().started.substr(0, 10));
}

void add_dataset(const store::Results& results, const store::DatasetResult& dataset,
                 const Explainer& explain, Hovered& hovered, Document& document) {
  const auto& targets = dataset.table.target_names;
  const auto jobs = jobs_of(results, dataset.table.name);
  Chapter chapter{dataset_label(dataset.table)};
  Section cost{"Cost"};
  Section splits{"Each split"};
  for (std::size_t target = 0; target < targets.size(); ++target) {
    const auto standings = Standings::of(results.study, dataset, target);
    document.verdicts.push_back(judge(standings));
    if (standings.compared().empty()) continue;
    for (auto section : {scores_section(standings), comparison_section(standings),
                         prediction_section(standings, hovered),
                         solubility_section(standings, results.study, explain)}) {
      if (targets.size() > 1) section.title += ": " + targets[target];
      chapter.sections.push_back(std::move(section));
    }
    if (cost.blocks.empty()) cost.blocks.emplace_back(cost_table(standings));
    cost.blocks.emplace_back(cost_figure(standings, jobs, results.study.epochs));
    splits.blocks.emplace_back(split_table(standings));
  }
  chapter.sections.push_back(std::move(cost));
  chapter.sections.push_back(search_section(results.study, dataset, jobs));
  chapter.sections.push_back(std::move(splits));
  chapter.sections.push_back(data_section(dataset.table));
  document.chapters.push_back(std::move(chapter));
}

void write_table(const Table& table, const std::filesystem::path& folder) {
  for (const auto& [extension, format] : kTableFormats) {
    const auto path = folder / (table.name + extension);
    // An earlier report of the same study may have had rows for it.
    if (table.rows.empty()) {
      std::error_code ignored;
      std::filesystem::remove(path, ignored);
    } else {
      write_file(path, format(table));
    }
  }
}

}  // namespace

Document compose(store::Results results, const Explainer& explain, int threads) {
  Document document{.summary = summary(results), .warnings = warnings(results)};
  auto hovered = allowance(results);
  for (auto& dataset : results.datasets) {
    add_floor(dataset);
    add_dataset(results, dataset, explain, hovered, document);
  }
  document.chapters.push_back(record_chapter(results));

  document.molecules = std::move(hovered.molecules);
  parallel_for(document.molecules.size(), threads, [&](std::size_t i) {
    auto& molecule = document.molecules[i];
    try {
      molecule.svg = draw::sketch(chem::parse_smiles(molecule.smiles));
    } catch (const std::exception&) {
      molecule.svg.clear();  // hovering still gives its SMILES
    }
  });
  return document;
}

void write(const Document& document, const std::filesystem::path& folder) {
  std::error_code ignored;  // writing a file then says what is wrong
  std::filesystem::create_directories(folder / kTablesFolder, ignored);
  for (const auto& chapter : document.chapters) {
    for (const auto& section : chapter.sections) {
      for (const auto& block : section.blocks) {
        if (const auto* table = std::get_if<Table>(&block))
          write_table(*table, folder / kTablesFolder);
      }
    }
  }
  write_file(folder / kPageFile, to_html(document));
}

}  // namespace mogat::report
