#pragma once

#include <cstdint>
#include <vector>

#include "store/study.hpp"

namespace mogat::sweep {

// Decisions are taken for a fixed generation of trials at once, from finished fits only. So they
// do not depend on which worker was quicker, or on how many there were.
inline constexpr int kHalvingGeneration = 32;
inline constexpr int kTpeGeneration = 8;

// The rungs of successive halving, for full fits of at most `epochs`. None if that is too few.
std::vector<store::Rung> halving_rungs(int epochs);

// How many trials a model's search fits for how long, if none fails. Trial 0 always has a full
// fit. The others climb the rungs, the last of which is the full fit.
class Plan {
 public:
  Plan(const store::Study& study, const store::ModelSpace& model);

  int trials() const { return trials_; }
  int last_rung() const { return static_cast<int>(rungs_.size()); }
  int epochs(int rung) const { return rung < last_rung() ? rungs_[rung].epochs : epochs_; }
  int generations() const { return (trials_ + kHalvingGeneration - 1) / kHalvingGeneration; }
  // How many of a generation's trials, trial 0 aside, are fitted on a rung.
  int entrants(int generation, int rung) const;
  // Whether the trial keeps its fits however many trials the study is later given.
  bool settled(int trial) const;

  std::int64_t total_jobs() const;
  std::int64_t total_epochs() const;

 private:
  int trials_;
  int epochs_;
  std::vector<store::Rung> rungs_;
};

}  // namespace mogat::sweep
