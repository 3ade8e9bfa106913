#include "sweep/search.hpp"

#include <algorithm>

#include "sweep/sampler.hpp"

namespace mogat::sweep {

Search::Search(const store::Study& study, const store::ModelSpace& model, SearchKey key,
               const EndedJobs& ended)
    : space_(&model.space),
      ended_(&ended),
      key_(std::move(key)),
      plan_(study, model),
      seed_(derive_seed(study.seed, "search", key_.split)),
      tpe_(study.sampler == "tpe"),
      unreleased_epochs_(plan_.total_epochs()) {
  for (int generation = 0; generation < plan_.generations(); ++generation) {
    generations_.push_back({.waiting = plan_.entrants(generation, 0)});
  }
  propose();
}

std::vector<Job> Search::release() {
  std::vector<Job> jobs;
  while (!ready_.empty()) {
    for (auto& job : std::exchange(ready_, {})) {
      if (const auto end = ended_->find(job.key); end != ended_->end()) {
        record(job.key, end->second.job.outcome);
      } else {
        jobs.push_back(std::move(job));
      }
    }
  }
  return jobs;
}

void Search::record(const JobKey& job, const store::Outcome& outcome) {
  --open_;
  const Score score{outcome.failed() ? kInfinity : outcome.valid_rmse, job.trial};
  if (job.max_epochs == plan_.epochs(plan_.last_rung())) {
    if (!outcome.failed()) contend(score);
  } else {
    const int index = job.trial / kHalvingGeneration;
    if (!outcome.failed()) generations_[index].scores.push_back(score);
    if (--generations_[index].waiting == 0) promote(index);
  }
  if (tpe_ && job.max_epochs == plan_.epochs(0)) {
    observations_[job.trial - (first_rung(0) > 0 ? 1 : 0)].loss = score.first;
    if (--unobserved_ == 0) propose();
  }
}

// Random search proposes every trial at once. TPE proposes a generation, and counts the members
// proposed so far as failures, which keeps them apart.
void Search::propose() {
  const int begin = static_cast<int>(configs_.size());
  const int end = tpe_ ? std::min(begin + kTpeGeneration, plan_.trials()) : plan_.trials();
  for (int trial = begin; trial < end; ++trial) {
    const auto known = ended_->find(job_key(trial, first_rung(trial)));
    configs_.push_back(known != ended_->end() ? known->second.job.config : sample(trial));
    add(trial, first_rung(trial));
    if (tpe_ && first_rung(trial) == 0) {
      observations_.push_back({to_point(*space_, configs_.back()), kInfinity});
      ++unobserved_;
    }
  }
}

Config Search::sample(int trial) const {
  if (trial == 0) return space_->configure();
  const auto seed = derive_seed(seed_, trial);
  if (!tpe_ || trial < kTpeGeneration) return to_config(*space_, random_point(*space_, seed));
  Random random(seed);
  return to_config(*space_, propose_by_tpe(observations_, random));
}

void Search::promote(int generation) {
  auto& [rung, waiting, scores] = generations_[generation];
  ++rung;
  std::ranges::sort(scores);
  waiting = std::min(plan_.entrants(generation, rung), static_cast<int>(scores.size()));
  for (int i = 0; i < waiting; ++i) add(scores[i].second, rung);
  scores.clear();
}

// More trials can take away a fit that is not settled, so it must not cost its rivals their
// weights.
void Search::contend(const Score& score) {
  contenders_.push_back(score);
  if (plan_.settled(score.second) && score < best_settled_.back()) {
    best_settled_.back() = score;
    std::ranges::sort(best_settled_);
  }
  std::erase_if(contenders_, [&](const Score& contender) {
    if (contender <= best_settled_.back()) return false;
    if (contender != score) beaten_.push_back(job_key(contender.second, plan_.last_rung()));
    return true;
  });
}

void Search::add(int trial, int rung) {
  ready_.push_back({job_key(trial, rung), configs_[trial]});
  added_.emplace(trial, plan_.epochs(rung));
  unreleased_epochs_ -= plan_.epochs(rung);
  ++open_;
}

double Search::bar(const JobKey& job) const {
  return job.max_epochs == plan_.epochs(plan_.last_rung()) ? best_settled_.back().first
                                                           : -kInfinity;
}

bool Search::holds_weights(const JobKey& job) const {
  return job.max_epochs == plan_.epochs(plan_.last_rung()) &&
         std::ranges::contains(contenders_, job.trial, &Score::second);
}

std::vector<JobKey> Search::superseded() const {
  std::vector<JobKey> jobs;
  for (auto end = ended_->lower_bound({key_}); end != ended_->end() && end->first.search == key_;
       ++end) {
    if (!added_.contains({end->first.trial, end->first.max_epochs})) jobs.push_back(end->first);
  }
  return jobs;
}

std::int64_t Search::epochs_after(const JobKey& job) const {
  std::int64_t epochs = 0;
  for (int rung = 0; rung <= plan_.last_rung(); ++rung) {
    if (plan_.epochs(rung) > job.max_epochs) epochs += plan_.epochs(rung);
  }
  if (tpe_ && job.max_epochs == plan_.epochs(0)) {
    const int later = (plan_.trials() - 1) / kTpeGeneration - job.trial / kTpeGeneration;
    epochs += std::int64_t{later} * plan_.epochs(0);
  }
  return epochs;
}

}  // namespace mogat::sweep
