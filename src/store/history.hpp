#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "store/event.hpp"

namespace mogat::store {

inline constexpr const char* kJournalFile = "journal.jsonl";
inline constexpr const char* kPredictionsFile = "predictions.bin";
inline constexpr const char* kResultsFile = "results.h5";
inline constexpr const char* kModelsFolder = "models";

struct Losses {
  int alone = 0;  // times when no other job can have been the cause
  int in_company = 0;
  std::string last_cause;
};

// The best full fits of each search on its validation rows: kEnsembleSize at most, and the best
// first. A tie goes to the earlier trial.
using Leaders = std::map<SearchKey, std::vector<const Ended*>>;

// The state that a journal's events add up to.
struct History {
  Study study;
  std::vector<Run> runs;  // empty for a study that never began
  std::vector<Table> tables;
  std::int64_t planned_jobs = 0;
  std::map<JobKey, Ended> ended;
  std::map<JobKey, int> running;  // the rank of each job that the last run started and never ended
  std::map<JobKey, Losses> losses;
  std::map<SearchKey, Searched> searched;  // at the study's present number of trials

  void apply(Event event);

  const Table* table(const std::string& name) const;
  bool finished() const;
  // The jobs that count, in the order of their keys.
  std::vector<const Ended*> jobs() const;
  Leaders leaders() const;
};

struct Replay {
  History history;
  std::uint64_t whole_bytes = 0;  // what follows them is a torn last line
};

// Throws InputError, with the line, for a journal that is damaged before its end.
Replay replay(const std::filesystem::path& journal);

// The history of the study in a folder. Throws InputError where there is none.
History read_history(const std::filesystem::path& folder);

}  // namespace mogat::store
