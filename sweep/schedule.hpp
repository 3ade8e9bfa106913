#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sweep/search.hpp"

namespace mogat::sweep {

// The work of one epoch, in any unit that is the same for all searches. It only orders the jobs.
using Estimate = std::function<double(const SearchKey& search, const Config& config)>;

// A dataset and a model.
using Group = std::pair<std::string, std::string>;

// Every search of a study, and one queue of their ready jobs. It knows nothing of workers or disks.
class Schedule {
 public:
  // `study` and `ended` must outlive it.
  Schedule(const store::Study& study, const std::vector<store::Table>& tables,
           const EndedJobs& ended, Estimate estimate);

  // The ready job that heads the longest chain of work.
  std::optional<Job> next();
  void record(const Job& job, const store::Outcome& outcome);
  bool done() const { return unfinished_ == 0; }

  const Search& search(const SearchKey& key) const { return searches_.at(key).search; }
  // Since the last call.
  std::vector<store::Searched> take_finished() { return std::exchange(finished_, {}); }
  std::vector<JobKey> take_beaten() { return std::exchange(beaten_, {}); }

  // In the unit of the estimate, if no fit stops early.
  double work(const Job& job) const;
  std::map<Group, double> work_left() const;

 private:
  struct Entry {
    Search search;
    double default_epoch;  // stands for the work of trials that are not yet known
    double released_work = 0;
  };
  struct Queued {
    double priority;
    Job job;

    bool operator<(const Queued& other) const {
      return priority != other.priority ? priority < other.priority : job.key > other.job.key;
    }
  };

  void advance(const SearchKey& key, Entry& entry);

  int trials_;
  Estimate estimate_;
  std::map<SearchKey, Entry> searches_;
  std::vector<Queued> heap_;
  std::size_t unfinished_ = 0;
  std::vector<store::Searched> finished_;
  std::vector<JobKey> beaten_;
};

}  // namespace mogat::sweep
