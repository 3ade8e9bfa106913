#include "store/results.hpp"

#include <algorithm>
#include <limits>

#include "core/error.hpp"
#include "core/file.hpp"
#include "store/ensembles.hpp"
#include "store/hdf5.hpp"
#include "store/journal.hpp"

namespace mogat::store {

namespace fs = std::filesystem;

bool Results::finished() const {
  for (const auto& dataset : datasets) {
    for (const auto& model : dataset.models) {
      if (!std::ranges::all_of(model.splits, &SearchResult::finished)) return false;
    }
  }
  return true;
}

const ModelResult* validation_winner(const DatasetResult& dataset) {
  const ModelResult* winner = nullptr;
  double least = std::numeric_limits<double>::infinity();
  for (const auto& model : dataset.models) {
    double total = 0;
    for (const auto& split : model.splits) {
      total += split.chosen ? split.chosen->job.outcome.valid_rmse : kAbsent;
    }
    if (total < least) {
      least = total;
      winner = &model;
    }
  }
  return winner;
}

void check_shape(const Targets& predicted, std::size_t rows, const Table& table) {
  const auto columns = table.measured.columns;
  if (predicted.columns == columns && predicted.values.size() == rows * columns) return;
  throw InputError("the stored predictions do not fit the rows of " + table.name);
}

Tested score_on_test(FinishedJob job, Targets predicted, const Table& table) {
  const auto measured = table.measured.select(table.splits.at(job.key.search.split).test);
  check_shape(predicted, measured.rows(), table);
  Tested tested{.job = std::move(job), .predicted = std::move(predicted)};
  for (std::size_t target = 0; target < measured.columns; ++target) {
    tested.scores.push_back(score(measured.column(target), tested.predicted.column(target)));
  }
  return tested;
}

Results derive_results(const History& history, const fs::path& folder) {
  Results results{.study = history.study, .runs = history.runs};
  for (const auto* end : history.jobs()) results.jobs.push_back(end->job);
  // A failed trial is not promoted, so halving can finish with fewer jobs than it planned.
  const auto done = std::ssize(results.jobs);
  results.planned_jobs = history.finished() ? done : std::max(done, history.planned_jobs);

  const auto leaders = history.leaders();
  const auto search_result = [&](const Table& table, const SearchKey& key) {
    const auto tested = [&](const Ended& end) {
      return score_on_test(end.job, read_predictions(folder, end.predictions).test, table);
    };
    SearchResult result{.finished = history.searched.contains(key)};
    if (leaders.contains(key)) result.chosen = tested(*leaders.at(key).front());
    const auto first = history.ended.find({key, 0, history.study.epochs});
    if (first != history.ended.end() && !first->second.job.outcome.failed()) {
      result.untuned = tested(first->second);
    }
    return result;
  };
  for (const auto& table : history.tables) {
    auto& dataset = results.datasets.emplace_back(table);
    for (const auto& space : history.study.models) {
      auto& model = dataset.models.emplace_back(space.name);
      for (int split = 0; split < std::ssize(table.splits); ++split) {
        model.splits.push_back(search_result(table, {table.name, space.name, split}));
      }
    }
    dataset.combined = combine(history.study, dataset, leaders, folder);
  }
  return results;
}

bool has_only_results(const fs::path& folder) {
  return fs::exists(folder / kResultsFile) &&
         !(fs::exists(folder / kJournalFile) && fs::exists(folder / kPredictionsFile));
}

Results read_results(const fs::path& folder) {
  if (has_only_results(folder)) return read_hdf5(folder / kResultsFile);
  return derive_results(read_history(folder), folder);
}

void write_results(const Results& results, const fs::path& folder) {
  write_file(folder / kResultsFile, to_hdf5(results));
}

fs::path model_path(const fs::path& folder, const std::string& dataset, const std::string& model) {
  return folder / kModelsFolder / dataset / (model + ".mogat");
}

}  // namespace mogat::store
