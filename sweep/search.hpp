#pragma once

#include <limits>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "store/event.hpp"
#include "sweep/plan.hpp"
#include "sweep/tpe.hpp"

namespace mogat::sweep {

using store::JobKey;
using store::SearchKey;
using EndedJobs = std::map<JobKey, store::Ended>;

struct Job {
  JobKey key;
  Config config;
};

// It leaves out the epochs, so that a promoted trial goes on as its short fit began.
inline std::uint64_t fit_seed(std::uint64_t study_seed, const JobKey& job) {
  return derive_seed(study_seed, "fit", job.search.split, job.trial);
}

// The tuning of one model on one split: which jobs come next, given validation losses alone.
// Jobs that `ended` holds are never released; their outcomes are taken from it.
class Search {
 public:
  Search(const store::Study& study, const store::ModelSpace& model, SearchKey key,
         const EndedJobs& ended);

  // The jobs that have become ready since the last call.
  std::vector<Job> release();
  void record(const JobKey& job, const store::Outcome& outcome);
  // Once `release` has returned what there is.
  bool finished() const { return open_ == 0; }

  // The loss that a job must reach for its weights to be worth keeping.
  double bar(const JobKey& job) const;
  bool holds_weights(const JobKey& job) const;
  // The jobs whose weights have stopped being worth keeping since the last call.
  std::vector<JobKey> take_beaten() { return std::exchange(beaten_, {}); }

  // The ended jobs that this search has no use for.
  std::vector<JobKey> superseded() const;
  // The epochs of the longest chain of jobs that must wait for this one.
  std::int64_t epochs_after(const JobKey& job) const;
  std::int64_t unreleased_epochs() const { return unreleased_epochs_; }

 private:
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();
  using Score = std::pair<double, int>;  // loss and trial, so that the earlier trial wins a tie

  struct Generation {
    int rung = 0;
    int waiting = 0;
    std::vector<Score> scores;
  };

  JobKey job_key(int trial, int rung) const { return {key_, trial, plan_.epochs(rung)}; }
  int first_rung(int trial) const { return trial == 0 ? plan_.last_rung() : 0; }
  void propose();
  Config sample(int trial) const;
  void promote(int generation);
  void contend(const Score& score);
  void add(int trial, int rung);

  const Space* space_;
  const EndedJobs* ended_;
  SearchKey key_;
  Plan plan_;
  std::uint64_t seed_;
  bool tpe_;

  std::vector<Config> configs_;            // of the trials proposed so far
  std::vector<Observation> observations_;  // on the first rung, for TPE
  int unobserved_ = 0;
  std::vector<Generation> generations_;
  std::vector<Job> ready_;
  std::set<std::pair<int, int>> added_;  // trial and epochs
  int open_ = 0;
  std::int64_t unreleased_epochs_;

  std::vector<Score> best_settled_ = std::vector(store::kEnsembleSize, Score{kInfinity, 0});
  std::vector<Score> contenders_;
  std::vector<JobKey> beaten_;
};

}  // namespace mogat::sweep
