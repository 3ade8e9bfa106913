#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "store/history.hpp"
#include "sweep/schedule.hpp"

namespace mogat::sweep {

// "45s", "12m", "3h05m"
std::string format_duration(double seconds);

// "esol, mogat, split 0, trial 3"
std::string describe(const store::JobKey& job);

// Jobs done, the best so far, and the time left.
class Progress {
 public:
  explicit Progress(const store::History& history);

  // `work` is the job's, in the unit of the schedule's estimate.
  void record(const store::FinishedJob& job, double work);
  std::string line(const std::map<Group, double>& work_left, std::size_t slots) const;

 private:
  struct Best {
    double valid_rmse;
    std::string model;
  };

  struct Pace {
    double work = 0;
    double seconds = 0;
  };

  void count(const store::FinishedJob& job);

  std::int64_t planned_;
  std::int64_t done_ = 0;
  std::int64_t failed_ = 0;
  std::map<Group, Pace> paces_;
  Pace overall_;                      // for a group with no job done yet
  std::map<std::string, Best> best_;  // by dataset
};

}  // namespace mogat::sweep
