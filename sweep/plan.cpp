#include "sweep/plan.hpp"

#include <algorithm>

#include "sweep/sampler.hpp"

namespace mogat::sweep {

std::vector<store::Rung> halving_rungs(int epochs) {
  std::vector<store::Rung> rungs = {{.epochs = epochs / 30, .promoted = 8},
                                    {.epochs = epochs / 10, .promoted = 3}};
  std::erase_if(rungs, [](const auto& rung) { return rung.epochs == 0; });
  return rungs;
}

Plan::Plan(const store::Study& study, const store::ModelSpace& model)
    : trials_(has_ranges(model.space) ? study.trials : 1), epochs_(study.epochs) {
  if (model.network) rungs_ = study.rungs;
}

int Plan::entrants(int generation, int rung) const {
  const int size = std::min(kHalvingGeneration, trials_ - generation * kHalvingGeneration);
  const int rivals = size - (generation == 0 ? 1 : 0);
  if (rung == 0) return rivals;
  const int share = rungs_[rung - 1].promoted * size;
  return std::min(rivals, (share + kHalvingGeneration - 1) / kHalvingGeneration);
}

bool Plan::settled(int trial) const {
  return rungs_.empty() || trial == 0 || trial / kHalvingGeneration < trials_ / kHalvingGeneration;
}

std::int64_t Plan::total_jobs() const {
  std::int64_t total = 1;
  for (int generation = 0; generation < generations(); ++generation) {
    for (int rung = 0; rung <= last_rung(); ++rung) total += entrants(generation, rung);
  }
  return total;
}

std::int64_t Plan::total_epochs() const {
  std::int64_t total = epochs_;
  for (int generation = 0; generation < generations(); ++generation) {
    for (int rung = 0; rung <= last_rung(); ++rung) {
      total += std::int64_t{entrants(generation, rung)} * epochs(rung);
    }
  }
  return total;
}

}  // namespace mogat::sweep
