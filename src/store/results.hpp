#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/metrics.hpp"
#include "store/job.hpp"
#include "store/study.hpp"

// All that is known of a study, finished or not. docs/results.md gives the layout on disk.
namespace mogat::store {

// A trial that ran for the study's full epochs, scored on its split's test rows.
struct Tested {
  FinishedJob job;
  Targets predicted;            // a row for each of the split's `test`
  std::vector<Metrics> scores;  // one a target
};

inline constexpr std::string_view kFloor = "mean";
inline constexpr const char* kBlend = "blend";
inline constexpr std::string_view kEnsembleSuffix = "-ensemble";
inline std::string ensemble_name(std::string model) { return model += kEnsembleSuffix; }

// A fit's part in an ensemble or a blend.
struct Member {
  JobKey job;
  std::vector<double> weights;  // one a target; each sums to 1 over the members
};

// Of one model on one split.
struct SearchResult {
  // False while jobs remain. `chosen` is then only the leader so far.
  bool finished = false;
  // The best on this split's validation rows. Absent until a full fit succeeds.
  std::optional<Tested> chosen;
  // Trial 0, with the model's defaults. Absent unless it succeeded.
  std::optional<Tested> untuned;
  // For an ensemble or a blend, whose `chosen` is the weighted mean of these and is no real job.
  std::vector<Member> members;
};

struct ModelResult {
  std::string name;
  std::vector<SearchResult> splits;  // one for each of the table's
};

struct DatasetResult {
  Table table;
  std::vector<ModelResult> models;    // in the study's order
  std::vector<ModelResult> combined;  // the blend, then the ensembles
};

struct Results {
  Study study;
  std::vector<Run> runs;  // oldest first; never empty
  std::vector<DatasetResult> datasets;
  std::vector<FinishedJob> jobs;  // failed ones too, in the order of their keys
  std::int64_t planned_jobs = 0;  // of the whole study

  bool finished() const;
};

// The model whose chosen trials have the least mean validation RMSE, among the models that have
// one on every split. Null when there is none.
const ModelResult* validation_winner(const DatasetResult& dataset);

// Throws InputError unless there is a prediction for each target of that many rows.
void check_shape(const Targets& predicted, std::size_t rows, const Table& table);

// Scores a job's predictions for the test rows of its split. Throws InputError if they do not fit.
Tested score_on_test(FinishedJob job, Targets predicted, const Table& table);

struct History;
Results derive_results(const History& history, const std::filesystem::path& folder);

// Whether the folder has a results.h5, but lacks the journal or the predictions behind it.
bool has_only_results(const std::filesystem::path& folder);

// Reads the journal of a study that is running, killed or done, or else its results.h5, and
// changes nothing. Throws InputError.
Results read_results(const std::filesystem::path& folder);

// Replaces folder/results.h5 in one step, so that a reader never sees half a file.
void write_results(const Results& results, const std::filesystem::path& folder);

// folder/models/<dataset>/<model>.mogat
std::filesystem::path model_path(const std::filesystem::path& folder, const std::string& dataset,
                                 const std::string& model);

}  // namespace mogat::store
