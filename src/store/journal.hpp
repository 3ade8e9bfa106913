#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/file.hpp"
#include "core/targets.hpp"
#include "store/history.hpp"

namespace mogat::store {

// A row for each of a split's `valid`, and for each of its `test`.
struct Predictions {
  Targets valid;
  Targets test;

  static void fields(auto& self, auto& archive) { archive(self.valid, self.test); }
};

// The one writer of a study's folder. Whatever a line refers to is on disk before the line is, so
// the folder can be resumed after a kill at any moment. Methods throw StorageError, after which
// only `close` and `history` may be called.
class Journal {
 public:
  // Creates the folder or replays it. Throws InputError if another process has it open.
  explicit Journal(const std::filesystem::path& folder);

  // What has reached the journal.
  const History& history() const { return history_; }

  // Records as lost the jobs that were running if the last run died, and then this run.
  void begin(Began began);
  // Written at once, so that the next run knows of the job if this process dies of it.
  void start(const JobKey& job, int rank);
  void lose(const Lost& lost);

  // These wait for `commit`. Empty weights are not stored.
  void end(FinishedJob job, const Predictions& predictions, std::string_view weights);
  void finish_search(Searched searched);
  void discard_weights(const JobKey& job);

  bool uncommitted() const { return !waiting_.empty(); }
  void commit();

  // The jobs still running were called off, and are not to blame. It needs no space on disk.
  void close();

 private:
  void append(std::vector<Event> events);

  std::filesystem::path folder_;
  File lines_;
  File predictions_;
  std::uint64_t predictions_size_ = 0;
  History history_;
  std::vector<Event> waiting_;
  std::vector<std::filesystem::path> new_weights_;
  std::vector<std::filesystem::path> old_weights_;
};

// Whether a Journal has the folder open now.
bool in_use(const std::filesystem::path& folder);

Predictions read_predictions(const std::filesystem::path& folder, const Extent& extent);
// They are kept for the jobs that are among their search's Leaders.
bool has_weights(const std::filesystem::path& folder, const JobKey& job);
std::string read_weights(const std::filesystem::path& folder, const JobKey& job);

}  // namespace mogat::store
