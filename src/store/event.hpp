#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "store/job.hpp"
#include "store/study.hpp"

// The lines of a journal.
namespace mogat::store {

// Of the journal and of results.h5. Readers skip fields and events that they do not know, so it
// rises only when the meaning of something changes.
inline constexpr int kFormatVersion = 1;

// mogat-sweep started, on a new study or on one that it resumes or extends.
struct Began {
  Study study;
  Run run;
  std::vector<std::string> datasets;
  std::vector<Table> tables;  // only those that are new or have gained splits
  std::int64_t planned_jobs = 0;
};

struct Started {
  JobKey job;
  int rank = 0;
};

// The process that ran the job died or hung.
struct Lost {
  JobKey job;
  std::string cause;
  bool alone = false;  // no other job can have been the cause
};

// A stretch of predictions.bin.
struct Extent {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

struct Ended {
  FinishedJob job;
  Extent predictions;
};

// A search has no job left, until the study is given more than `trials` trials.
struct Searched {
  SearchKey search;
  int trials = 0;
  // Promoted when the study had fewer trials, and outranked since. Results leave them out.
  std::vector<JobKey> superseded;
};

// std::monostate is an event of a later release.
using Event = std::variant<std::monostate, Began, Started, Lost, Ended, Searched>;

}  // namespace mogat::store
