// Drives the real coordinator and journal with simulated workers, whose jobs last as long as those
// of real studies did.
//   sweep_scale SAMPLER PRUNER TRIALS RANKS[,RANKS...] STUDY_DIR...
// The first folder gives the datasets, the models and the time of an epoch. Every folder's jobs
// that stopped early give the epochs at which fits stop.
#include <cmath>
#include <format>
#include <iostream>
#include <sstream>

#include "core/error.hpp"
#include "core/random.hpp"
#include "store/results.hpp"
#include "sweep/coordinator.hpp"
#include "tests/store/scratch.hpp"
#include "tests/sweep/simulation.hpp"

namespace mogat::sweep {
namespace {

constexpr int kSplits = 5;
// What a message costs rank 0: 20 microseconds, and its bytes at 10 Gbit/s.
constexpr double kMessageSeconds = 20e-6;
constexpr double kByteSeconds = 0.8e-9;

class Workload {
 public:
  explicit Workload(const std::vector<std::string>& folders) {
    for (const auto& folder : folders) {
      auto results = store::read_results(folder);
      for (const auto& [key, config, outcome] : results.jobs) {
        if (outcome.failed() || std::isnan(outcome.executed_flops)) continue;
        if (outcome.epochs < key.max_epochs) stops_.push_back(outcome.epochs);
        if (folder == folders.front()) {
          measured_[{key.search.dataset, key.search.model}].push_back(outcome);
        }
      }
      if (folder == folders.front()) source_ = std::move(results);
    }
    if (stops_.empty()) throw InputError("no job of these studies stopped early");
  }

  Sweep sweep(const std::string& sampler, const std::string& pruner, int trials) const {
    Sweep sweep{.study = {.trials = trials, .sampler = sampler, .pruner = pruner}};
    if (pruner == "halving") sweep.study.rungs = halving_rungs(sweep.study.epochs);
    for (const auto& model : source_.study.models) {
      if (model.network) sweep.study.models.push_back(model);
    }
    for (const auto& dataset : source_.datasets) {
      auto& table = sweep.tables.emplace_back(dataset.table);
      table.splits.resize(kSplits, table.splits.front());
      // About what a featurised molecule takes.
      sweep.data.emplace(table.name,
                         Message::of(Data{table.name, std::string(700 * table.rows.size(), 'd')}));
    }
    sweep.estimate = [this](const SearchKey& search, const Config& config) {
      return twin(search, config.assignments()).executed_flops *
             static_cast<double>(table_of(search).rows.size());
    };
    return sweep;
  }

  Fate fate(const Assignment& job) const {
    const auto& search = job.job.search;
    auto outcome = twin(search, job.config);
    const double epoch = outcome.seconds / outcome.epochs;
    Random random(derive_seed(job.seed, search.dataset, search.model));
    outcome.epochs = std::min(job.job.max_epochs, stops_[random.below(stops_.size())]);
    outcome.valid_rmse = random.uniform();
    const Targets part{.values = std::vector<double>(table_of(search).rows.size() / 10)};
    return {.seconds = epoch * outcome.epochs,
            .outcome = outcome,
            .predictions = {part, part},
            .weight_bytes = static_cast<std::size_t>(sizeof(float) * outcome.parameters)};
  }

 private:
  // The measured job that stands for a configuration.
  const store::Outcome& twin(const SearchKey& search,
                             const std::vector<std::string>& config) const {
    const auto& jobs = measured_.at({search.dataset, search.model});
    return jobs[derive_seed(search.split, join(config)) % jobs.size()];
  }

  const store::Table& table_of(const SearchKey& search) const {
    return std::ranges::find(source_.datasets, search.dataset,
                             [](const auto& dataset) { return dataset.table.name; })
        ->table;
  }

  store::Results source_;
  std::map<Group, std::vector<store::Outcome>> measured_;
  std::vector<int> stops_;
};

// When the study would end if every job started the moment that it was ready.
double longest_chain(const Sweep& sweep, const Workload& workload) {
  const EndedJobs none;
  Schedule schedule(sweep.study, sweep.tables, none, sweep.estimate);
  std::multimap<double, std::pair<Job, store::Outcome>> running;
  double now = 0;
  while (!schedule.done()) {
    while (const auto job = schedule.next()) {
      const auto fate = workload.fate({.job = job->key,
                                       .config = job->config.assignments(),
                                       .seed = fit_seed(sweep.study.seed, job->key)});
      running.emplace(now + fate.seconds, std::pair(*job, fate.outcome));
    }
    const auto ended = running.extract(running.begin());
    now = ended.key();
    schedule.record(ended.mapped().first, ended.mapped().second);
  }
  return now;
}

void simulate(const Sweep& sweep, const Workload& workload, int ranks) {
  const double chain = longest_chain(sweep, workload);
  const Scratch folder;
  store::Journal journal(folder.path());
  Simulation workers({.workers = ranks - 1,
                      .charge_real_time = true,
                      .message_seconds = kMessageSeconds,
                      .byte_seconds = kByteSeconds},
                     [&](const Assignment& job) { return workload.fate(job); });
  std::ostringstream log;
  if (const auto stop = coordinate(sweep, journal, workers, log)) throw InputError(stop->reason);
  const double share = workers.job_seconds() / (ranks - 1);
  std::cout << std::format(
                   "{:5} ranks, {} jobs: ends at {:.0f} s, {:+.1f}% over the bound (work {:.0f} s, "
                   "chain {:.0f} s); the coordinator works {:.1f} s\n",
                   ranks, journal.history().ended.size(), workers.now(),
                   100 * (workers.now() / std::max(share, chain) - 1), share, chain,
                   workers.coordinator_seconds())
            << std::flush;
}

}  // namespace
}  // namespace mogat::sweep

int main(int argc, char** argv) {
  using namespace mogat::sweep;
  if (argc < 6) return 2;
  const Workload workload({argv + 5, argv + argc});
  const auto sweep = workload.sweep(argv[1], argv[2], std::stoi(argv[3]));
  std::istringstream sizes(argv[4]);
  for (std::string ranks; std::getline(sizes, ranks, ',');) {
    simulate(sweep, workload, std::stoi(ranks));
  }
}
