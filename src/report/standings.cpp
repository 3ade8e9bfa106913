#include "report/standings.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

namespace mogat::report {
namespace {

std::vector<int> scored_splits(const store::ModelResult& model, std::size_t target) {
  std::vector<int> splits;
  for (int split = 0; split < std::ssize(model.splits); ++split) {
    const auto& chosen = model.splits[split].chosen;
    if (chosen && std::isfinite(chosen->scores.at(target).rmse)) splits.push_back(split);
  }
  return splits;
}

// Means over different splits cannot be compared, so the models are cut to the splits that they
// share. One that would cost the others over half of theirs is set aside, at the end.
// Returns the number that remain.
std::size_t share_splits(std::vector<Entry>& entries) {
  std::ranges::stable_sort(entries, std::greater(), [](const Entry& e) { return e.splits.size(); });
  const auto fullest = std::ranges::find_if(
      entries, [&](const Entry& entry) { return entry.name() != kFloor || entries.size() == 1; });
  if (fullest == entries.end() || fullest->splits.empty()) return 0;
  auto shared = fullest->splits;
  const auto fewest = (shared.size() + 1) / 2;
  std::vector<Entry> kept;
  std::vector<Entry> aside;
  for (const auto& entry : entries) {
    std::vector<int> both;
    std::ranges::set_intersection(shared, entry.splits, std::back_inserter(both));
    if (both.size() >= fewest) shared = both;
    (both.size() >= fewest ? kept : aside).push_back(entry);
  }
  for (auto& entry : kept) entry.splits = shared;
  entries = kept;
  entries.insert(entries.end(), aside.begin(), aside.end());
  return kept.size();
}

double overlap_of(const store::Table& table, std::size_t target) {
  const auto measured = [&](auto row) { return !std::isnan(table.measured.at(row, target)); };
  double test = 0;
  double train = 0;
  for (const auto& split : table.splits) {
    test += std::ranges::count_if(split.test, measured);
    train += std::ranges::count_if(split.train, measured);
  }
  return test / train;
}

// Only a built-in dataset knows its unit.
bool built_in(const store::Table& table) {
  return std::ranges::any_of(table.units, [](const auto& unit) { return !unit.empty(); });
}

}  // namespace

std::vector<double> Entry::each(const std::function<double(const store::Tested&)>& figure) const {
  std::vector<double> values;
  values.reserve(splits.size());
  for (const int split : splits) values.push_back(figure(chosen(split)));
  return values;
}

Standings Standings::of(const store::Study& study, const store::DatasetResult& dataset,
                        std::size_t target) {
  Standings standings{.table = &dataset.table,
                      .target = target,
                      .finished = true,
                      .overlap = overlap_of(dataset.table, target),
                      .digits = Digits()};
  auto& entries = standings.entries;
  for (const auto& model : dataset.models) {
    entries.push_back({&model, scored_splits(model, target)});
    standings.finished &= std::ranges::all_of(model.splits, &store::SearchResult::finished);
  }
  const auto compared = share_splits(entries);
  const auto mean = [&](const Entry& entry) { return summarise(standings.scores(entry)).mean; };
  std::ranges::stable_sort(std::span(entries).first(compared), {}, mean);

  std::vector<std::vector<double>> rmse;
  std::vector<std::size_t> declared;
  for (std::size_t i = 0; i < compared; ++i) {
    rmse.push_back(standings.scores(entries[i]));
    if (std::ranges::contains(study.comparison, entries[i].name())) declared.push_back(i);
  }
  std::optional<ModelPair> pair;
  if (declared.size() == 2) pair = {declared[0], declared[1]};
  standings.ranking = Ranking::of(rmse, standings.overlap, pair);
  if (compared == 0) return standings;
  standings.digits = Digits::for_size(mean(entries[0]));
  for (const auto& model : dataset.combined) {
    if (!std::ranges::includes(scored_splits(model, target), entries[0].splits)) continue;
    standings.combined.push_back({&model, entries[0].splits});
  }
  std::ranges::stable_sort(standings.combined, {}, mean);
  return standings;
}

std::vector<Entry> Standings::plotted() const {
  std::vector<Entry> shown(compared().begin(), compared().end());
  if (shown.size() > 1) std::erase_if(shown, [](const Entry& e) { return e.name() == kFloor; });
  return shown;
}

const Entry* Standings::blend() const {
  const auto entry = std::ranges::find(combined, store::kBlend, &Entry::name);
  return entry == combined.end() ? nullptr : &*entry;
}

const Entry* Standings::find(std::string_view model) const {
  const auto entry = std::ranges::find(entries, model, &Entry::name);
  return entry == entries.end() ? nullptr : &*entry;
}

std::vector<double> Standings::scores(const Entry& entry, double Metrics::* metric) const {
  return entry.each([&](const store::Tested& tested) { return tested.scores[target].*metric; });
}

PairedTest Standings::gain(std::vector<double> before, const std::vector<double>& after) const {
  std::ranges::transform(before, after, before.begin(), std::minus());
  return PairedTest::of(before, overlap);
}

bool Standings::is_built_in(std::string_view name) const {
  return table->name == name && !unit().empty();
}

bool Standings::approximate() const {
  return table->split_kind != "random" && table->split_kind != "kfold";
}

std::string Standings::title() const {
  const auto label = dataset_label(*table);
  return table->target_names.size() == 1 ? label : label + ": " + table->target_names[target];
}

std::string Standings::file_name(std::string_view subject) const {
  const auto prefix =
      table->target_names.size() == 1 ? "" : "target" + std::to_string(target + 1) + "-";
  return report::file_name(*table, prefix + std::string(subject));
}

std::string Standings::splits_phrase() const {
  const auto& kind = table->split_kind;
  const auto count = std::ssize(entries.front().splits);
  if (kind == "kfold") return counted(count, "cross-validation fold");
  return counted(count, (kind == "file" ? "given" : kind) + " split");
}

std::string dataset_label(const store::Table& table) {
  static const std::map<std::string, std::string> labels = {
      {"esol", "ESOL"}, {"freesolv", "FreeSolv"}, {"lipophilicity", "Lipophilicity"}};
  return built_in(table) && labels.contains(table.name) ? labels.at(table.name) : table.name;
}

std::string validation_title(const store::Table& table) {
  return with_unit("Validation RMSE",
                   table.units.size() == 1 ? table.units[0] : "standardised, all targets");
}

std::string file_name(const store::Table& table, std::string_view subject) {
  auto name = table.name + "-" + std::string(subject);
  std::ranges::replace(name, '/', '_');
  return name;
}

void add_floor(store::DatasetResult& dataset) {
  if (std::ranges::contains(dataset.models, kFloor, &store::ModelResult::name)) return;
  const auto& table = dataset.table;
  auto& floor = dataset.models.emplace_back(std::string(kFloor));
  for (int split = 0; const auto& parts : table.splits) {
    const auto columns = table.measured.columns;
    const Targets zeros{columns, std::vector<double>(parts.test.size() * columns)};
    const auto predicted = Scaling::fit(table.measured.select(parts.train)).restore(zeros);
    const store::FinishedJob job{.key = {{table.name, floor.name, split++}},
                                 .outcome = {.seconds = store::kAbsent}};
    const auto tested = store::score_on_test(job, predicted, table);
    floor.splits.push_back({.finished = true, .chosen = tested, .untuned = tested});
  }
}

}  // namespace mogat::report
