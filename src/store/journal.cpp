#include "store/journal.hpp"

#include <fcntl.h>

#include <utility>

#include "core/archive.hpp"
#include "core/error.hpp"
#include "store/json.hpp"

namespace mogat::store {
namespace {

namespace fs = std::filesystem;

// Exists from `begin` to `close`, so a run that finds it knows that the last one died.
constexpr const char* kRunningFile = "running";
constexpr const char* kWeightsFolder = "weights";

fs::path weights_path(const fs::path& folder, const JobKey& job) {
  const auto& [dataset, model, split] = job.search;
  return folder / kWeightsFolder /
         join({dataset, model, std::to_string(split), std::to_string(job.trial), "bin"}, ".");
}

fs::path prepared(const fs::path& folder) {
  std::error_code error;
  for (const char* name : {kResultsFile, kPredictionsFile, kModelsFolder}) {
    if (fs::exists(folder / name, error) && !fs::exists(folder / kJournalFile, error)) {
      throw InputError(folder.string() + " holds " + name +
                       " but no journal: choose another --out");
    }
  }
  if (fs::exists(folder / kResultsFile, error) && !fs::exists(folder / kPredictionsFile, error)) {
    throw InputError(folder.string() + " cannot be resumed without its " + kPredictionsFile +
                     ": put that back, or choose another --out");
  }
  fs::create_directories(folder / kWeightsFolder, error);
  if (error) throw InputError("cannot create " + folder.string() + ": " + error.message());
  return folder;
}

void sync(const fs::path& path) { File(path, O_RDONLY).sync(); }

}  // namespace

Journal::Journal(const fs::path& folder)
    : folder_(prepared(folder)),
      lines_(folder / kJournalFile, O_RDWR | O_APPEND | O_CREAT),
      predictions_(folder / kPredictionsFile, O_WRONLY | O_APPEND | O_CREAT) {
  if (!lines_.try_lock()) {
    throw InputError("another sweep is running in " + folder.string() +
                     ": wait for it, or choose another --out");
  }
  auto [history, whole_bytes] = replay(folder / kJournalFile);
  history_ = std::move(history);
  for (const auto& [key, end] : history_.ended) {
    predictions_size_ = std::max(predictions_size_, end.predictions.offset + end.predictions.size);
  }
  if (predictions_.size() < predictions_size_) {
    throw InputError((folder / kPredictionsFile).string() + " is shorter than its journal says");
  }
  lines_.truncate(whole_bytes);
  predictions_.truncate(predictions_size_);
}

void Journal::begin(Began began) {
  if (fs::exists(folder_ / kRunningFile)) {
    for (const auto& [job, rank] : history_.running) {
      waiting_.emplace_back(Lost{job, "the sweep was killed", history_.running.size() == 1});
    }
  }
  waiting_.emplace_back(std::move(began));
  commit();
  File(folder_ / kRunningFile, O_WRONLY | O_CREAT).sync();
  sync(folder_);
}

void Journal::start(const JobKey& job, int rank) { append({Started{job, rank}}); }

void Journal::lose(const Lost& lost) { append({lost}); }

void Journal::end(FinishedJob job, const Predictions& predictions, std::string_view weights) {
  Extent extent;
  if (!job.outcome.failed()) {
    const auto bytes = to_bytes(predictions);
    predictions_.write(bytes);
    extent = {.offset = predictions_size_, .size = bytes.size()};
    predictions_size_ += bytes.size();
  }
  if (!weights.empty()) {
    const auto& path = new_weights_.emplace_back(weights_path(folder_, job.key));
    File(path, O_WRONLY | O_CREAT | O_TRUNC).write(weights);
  }
  waiting_.emplace_back(Ended{std::move(job), extent});
}

void Journal::finish_search(Searched searched) { waiting_.emplace_back(std::move(searched)); }

void Journal::discard_weights(const JobKey& job) {
  old_weights_.push_back(weights_path(folder_, job));
}

void Journal::commit() {
  predictions_.sync();
  for (const auto& path : new_weights_) sync(path);
  if (!new_weights_.empty()) sync(folder_ / kWeightsFolder);
  new_weights_.clear();
  append(std::exchange(waiting_, {}));
  lines_.sync();
  std::error_code ignored;  // a file left behind only wastes space
  for (const auto& path : std::exchange(old_weights_, {})) fs::remove(path, ignored);
}

void Journal::close() {
  std::error_code ignored;
  fs::remove(folder_ / kRunningFile, ignored);
}

void Journal::append(std::vector<Event> events) {
  std::string text;
  for (const auto& event : events) text += encode(event) + '\n';
  lines_.write(text);
  for (auto& event : events) history_.apply(std::move(event));
}

bool in_use(const fs::path& folder) {
  return File(folder / kJournalFile, O_RDONLY).locked_elsewhere();
}

Predictions read_predictions(const fs::path& folder, const Extent& extent) {
  const auto path = folder / kPredictionsFile;
  try {
    return from_bytes<Predictions>(File(path, O_RDONLY).read(extent.offset, extent.size));
  } catch (const InputError& error) {
    throw InputError(path.string() + " is damaged: " + error.what());
  }
}

bool has_weights(const fs::path& folder, const JobKey& job) {
  return fs::exists(weights_path(folder, job));
}

std::string read_weights(const fs::path& folder, const JobKey& job) {
  return read_file(weights_path(folder, job));
}

}  // namespace mogat::store
