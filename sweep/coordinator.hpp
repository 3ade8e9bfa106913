#pragma once

#include <iosfwd>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "store/journal.hpp"
#include "sweep/protocol.hpp"
#include "sweep/schedule.hpp"

namespace mogat::sweep {

// A job fails once a process has died or hung this often with no other job to blame. One that has
// been lost this often among others is run by itself.
inline constexpr int kMostLosses = 3;

struct Sweep {
  store::Study study;
  store::Run run;
  std::vector<store::Table> tables;
  std::map<std::string, Message> data;  // a Data message for each table
  Estimate estimate;
  double max_seconds = std::numeric_limits<double>::infinity();
  double timeout_seconds = 600;  // without a sign of life from a job
};

struct Stop {
  std::string reason;
  bool passing = false;  // another run should get further, with no help from the user
};

std::int64_t planned_jobs(const store::Study& study, const std::vector<store::Table>& tables);

// Throws InputError, with the differences, unless the sweep resumes or extends the history.
void check_resumable(const Sweep& sweep, const store::History& history);

// Runs the jobs that the journal lacks, and dismisses the workers. Returns why it stopped early,
// or nothing when the study is done. Progress and mishaps go to `log`.
std::optional<Stop> coordinate(const Sweep& sweep, store::Journal& journal, Link& link,
                               std::ostream& log);

}  // namespace mogat::sweep
