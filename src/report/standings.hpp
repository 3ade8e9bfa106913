#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "report/ranking.hpp"
#include "report/text.hpp"
#include "store/results.hpp"

namespace mogat::report {

// A model, and the splits that its figures are taken over.
struct Entry {
  const store::ModelResult* model;
  std::vector<int> splits;

  const std::string& name() const { return model->name; }
  const store::Tested& chosen(int split) const { return *model->splits[split].chosen; }
  // A figure of the chosen trial of each split.
  std::vector<double> each(const std::function<double(const store::Tested&)>& figure) const;
};

// How the models stand on one target of one dataset. It refers to the results that it was made of.
struct Standings {
  const store::Table* table;
  std::size_t target;
  bool finished;
  // First those that are compared, best first, all on the same splits. Then those with too few
  // results for that, on the splits that they have.
  std::vector<Entry> entries;
  // The blend and the ensembles, best first, on the splits of those compared. They are not ranked.
  std::vector<Entry> combined;
  Ranking ranking;  // its indices are those of `entries`
  double overlap;   // test rows / training rows, of those that have a value for this target
  Digits digits;    // for errors in the target's unit

  static Standings of(const store::Study& study, const store::DatasetResult& dataset,
                      std::size_t target);

  std::span<const Entry> compared() const { return std::span(entries).first(ranking.order.size()); }
  // Those worth a plot: the floor would only stretch the axes, unless it is alone.
  std::vector<Entry> plotted() const;
  const Entry* blend() const;
  const Entry* find(std::string_view model) const;
  std::vector<double> scores(const Entry& entry, double Metrics::* metric = &Metrics::rmse) const;
  // Of `before` less `after`, which hold an RMSE for each of the same splits.
  PairedTest gain(std::vector<double> before, const std::vector<double>& after) const;

  const std::string& unit() const { return table->units.at(target); }
  // Whether this is the measured column of that built-in dataset, and not a file of the same name.
  bool is_built_in(std::string_view name) const;
  // Scaffold and users' splits are no independent draws, as the test assumes.
  bool approximate() const;
  // "ESOL"; with several targets, "assay: logS"
  std::string title() const;
  // "esol-scores"; with several targets, "assay-target2-scores"
  std::string file_name(std::string_view subject) const;
  // "5 random splits"
  std::string splits_phrase() const;
};

std::string dataset_label(const store::Table& table);
// What the searches minimise.
std::string validation_title(const store::Table& table);
std::string file_name(const store::Table& table, std::string_view subject);

// Adds the training mean to a dataset whose study did not run it.
void add_floor(store::DatasetResult& dataset);

}  // namespace mogat::report
