#include <gmock/gmock.h>

#include <cmath>
#include <sstream>

#include "core/random.hpp"
#include "store/json.hpp"
#include "sweep/coordinator.hpp"
#include "sweep/sampler.hpp"
#include "tests/store/scratch.hpp"
#include "tests/sweep/simulation.hpp"

namespace mogat::sweep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Fates = std::function<Fate(const Assignment&)>;

const Space kSpace{{{"layers", std::int64_t{2}, {1, 9}, Range{1, 4}},
                    {"rate", 0.01, {0, 1}, Range{1e-4, 1, true}},
                    {"dropout", 0.0, {0, 1}, Range{0, 0.5}}}};

double loss_of(const Config& config) {
  return std::pow(std::log10(config.real("rate")) + 3, 2) + std::abs(config.integer("layers") - 3) +
         std::pow(10 * config.real("dropout") - 3, 2);
}

// Short fits are noisy, and some trials diverge.
Fate ordinary(const Assignment& job) {
  const auto config = kSpace.configure(job.config);
  if (config.real("rate") > 0.5) return {.outcome = {.failure = "diverged"}};
  const double noise = Random(derive_seed(job.seed, job.job.max_epochs)).uniform();
  return {.outcome = {.epochs = job.job.max_epochs,
                      .valid_rmse = loss_of(config) + 30 * noise / job.job.max_epochs}};
}

// The same outcomes, in an order that the seed decides.
Fates shuffled(std::uint64_t seed) {
  return [random = Random(seed)](const Assignment& job) mutable {
    auto fate = ordinary(job);
    fate.seconds = random.uniform(0.0001, 0.01);
    return fate;
  };
}

Sweep make_sweep(int trials, const std::string& sampler = "random", bool halving = false) {
  Sweep sweep{.study = {.models = {{"net", kSpace, true}},
                        .trials = trials,
                        .epochs = 300,
                        .sampler = sampler,
                        .pruner = halving ? "halving" : "none"},
              .tables = {{.name = "assay", .splits = {{}, {}}}},
              .data = {{"assay", {Tag::kData}}},
              .estimate = [](const SearchKey&, const Config& c) { return c.integer("layers"); },
              .timeout_seconds = 10};
  if (halving) sweep.study.rungs = halving_rungs(sweep.study.epochs);
  return sweep;
}

// A folder, and the runs that are made in it.
struct Folder {
  Scratch scratch;
  std::ostringstream log;

  std::optional<Stop> run(const Sweep& sweep, const Simulation::Settings& settings, Fates fates) {
    store::Journal journal(scratch.path());
    Simulation workers(settings, std::move(fates));
    return coordinate(sweep, journal, workers, log);
  }

  store::History history() const { return store::read_history(scratch.path()); }

  // All that must not depend on how the study was run.
  std::vector<std::string> answer() const {
    const auto all = history();
    EXPECT_TRUE(all.finished());
    std::vector<std::string> lines;
    for (const auto* end : all.jobs()) {
      const auto& [key, config, outcome] = end->job;
      lines.push_back(store::encode(store::Event(store::Started{key})) + store::encode(config) +
                      to_string(outcome.valid_rmse) + outcome.failure);
    }
    for (const auto& [search, leaders] : all.leaders()) {
      for (const auto* leader : leaders) {
        lines.push_back(std::to_string(leader->job.key.trial) +
                        store::read_weights(scratch.path(), leader->job.key));
      }
    }
    return lines;
  }
};

class EverySearch : public testing::TestWithParam<std::tuple<std::string, bool>> {
 protected:
  static Sweep sweep(int trials) {
    return make_sweep(trials, std::get<0>(GetParam()), std::get<1>(GetParam()));
  }
  static std::vector<std::string> fresh(int trials) {
    Folder folder;
    folder.run(sweep(trials), {.workers = 1}, shuffled(0));
    return folder.answer();
  }
};

INSTANTIATE_TEST_SUITE_P(Sweep, EverySearch,
                         testing::Combine(testing::Values("random", "tpe"), testing::Bool()));

TEST_P(EverySearch, ResultsDoNotDependOnRankCountOrTiming) {
  const auto expected = fresh(40);
  for (const int workers : {2, 7, 64}) {
    Folder folder;
    EXPECT_FALSE(folder.run(sweep(40), {.workers = workers}, shuffled(workers)));
    EXPECT_EQ(folder.answer(), expected) << workers;
  }
}

TEST_P(EverySearch, AStudyExtendedInStepsEqualsAFreshOneAtEach) {
  Folder folder;
  Random random(1);
  for (int trials = 1; trials < 80; trials += 1 + static_cast<int>(random.below(20))) {
    folder.run(sweep(trials), {.workers = 5}, shuffled(trials));
    ASSERT_EQ(folder.answer(), fresh(trials)) << trials;
  }
}

TEST_P(EverySearch, AStudyThatIsStoppedOftenEqualsOneThatIsNot) {
  auto brief = sweep(40);
  brief.max_seconds = 0.03;
  Folder folder;
  int stops = 0;
  while (folder.run(brief, {.workers = 3}, shuffled(stops))) ASSERT_LT(++stops, 100);
  EXPECT_GT(stops, 2);
  EXPECT_EQ(folder.answer(), fresh(40));
  EXPECT_TRUE(folder.history().losses.empty());
}

TEST_P(EverySearch, ThePlanCountsTheJobsAndEpochsThatAreRun) {
  for (const int trials : {1, 2, 31, 33}) {
    const auto planned = sweep(trials);
    std::int64_t jobs = 0;
    std::int64_t epochs = 0;
    Folder().run(planned, {.workers = 9}, [&](const Assignment& job) {
      ++jobs;
      epochs += job.job.max_epochs;
      return Fate{.seconds = 0.001, .outcome = {.valid_rmse = 1}};
    });
    EXPECT_EQ(jobs, planned_jobs(planned.study, planned.tables));
    EXPECT_EQ(epochs, 2 * Plan(planned.study, planned.study.models[0]).total_epochs());
  }
}

TEST(Halving, PromotesTheBestOfEachRung) {
  const auto sweep = make_sweep(32, "random", true);
  std::map<int, std::set<int>> trials;  // by epochs
  Folder().run(sweep, {.workers = 4}, [&](const Assignment& job) {
    trials[job.job.max_epochs].insert(job.job.trial);
    return Fate{.seconds = 0.001, .outcome = {.valid_rmse = 100.0 - job.job.trial}};
  });
  const auto& rungs = sweep.study.rungs;
  EXPECT_EQ(trials[rungs[0].epochs].size(), 31);
  for (std::size_t i = 0; i < rungs.size(); ++i) {
    auto next = trials[i + 1 < rungs.size() ? rungs[i + 1].epochs : sweep.study.epochs];
    EXPECT_EQ(next.erase(0), i + 1 == rungs.size() ? 1 : 0);
    EXPECT_EQ(next.size(), rungs[i].promoted);
    EXPECT_EQ(*next.begin(), 32 - rungs[i].promoted);
  }
}

TEST(Schedule, StartsLongJobsFirst) {
  std::vector<int> layers;
  Folder().run(make_sweep(20), {.workers = 1}, [&](const Assignment& job) {
    layers.push_back(kSpace.configure(job.config).integer("layers"));
    return Fate{.seconds = 0.001, .outcome = {.valid_rmse = 1}};
  });
  EXPECT_TRUE(std::ranges::is_sorted(layers, std::greater()));
  EXPECT_GT(layers.front(), layers.back());
}

// Trial 3 of split 0 ends as `end` the first `times` that it runs.
Fates troubled(Fate::End end, int times) {
  return [end, times](const Assignment& job) mutable {
    auto fate = ordinary(job);
    if (job.job.trial == 3 && job.job.search.split == 0 && times-- > 0) {
      return Fate{.seconds = 0.5, .end = end};
    }
    return fate;
  };
}

std::vector<std::string> lost_for_good(const store::History& history) {
  std::vector<std::string> found;
  for (const auto* end : history.jobs()) {
    if (!end->job.outcome.failure.starts_with("lost")) continue;
    found.push_back(std::to_string(end->job.key.search.split) + "/" +
                    std::to_string(end->job.key.trial));
  }
  return found;
}

TEST(Faults, TheJobOfADeadOrHungWorkerGoesToAnother) {
  Folder clean;
  clean.run(make_sweep(8), {}, ordinary);
  for (const auto end : {Fate::End::kDeath, Fate::End::kSilence}) {
    Folder folder;
    EXPECT_FALSE(folder.run(make_sweep(8), {.workers = 3}, troubled(end, kMostLosses - 1)));
    EXPECT_EQ(folder.answer(), clean.answer());
    EXPECT_THAT(folder.log.str(), HasSubstr(end == Fate::End::kDeath ? "died" : "hung"));
  }
}

TEST(Faults, AJobThatKeepsKillingItsWorkerFailsAcrossRestarts) {
  Folder folder;
  for (int run = 0; run < kMostLosses; ++run) {
    const auto stop = folder.run(make_sweep(8), {.workers = 1}, troubled(Fate::End::kDeath, 9));
    ASSERT_TRUE(stop && stop->passing);
  }
  EXPECT_FALSE(folder.run(make_sweep(8), {.workers = 1}, troubled(Fate::End::kDeath, 9)));
  EXPECT_THAT(lost_for_good(folder.history()), ElementsAre("0/3"));
}

TEST(Faults, JobsThatShareARankWithAKillerAreNotBlamed) {
  Folder folder;
  EXPECT_FALSE(
      folder.run(make_sweep(8), {.workers = 7, .slots = 16}, troubled(Fate::End::kDeath, 99)));
  EXPECT_THAT(lost_for_good(folder.history()), ElementsAre("0/3"));
  EXPECT_EQ(folder.history().losses.size(), 16);
}

TEST(Faults, ASlowJobIsNotTakenForAHungOne) {
  Folder folder;
  EXPECT_FALSE(folder.run(make_sweep(2), {.workers = 4}, [](const Assignment&) {
    return Fate{.seconds = 100, .outcome = {.valid_rmse = 1}};
  }));
  EXPECT_TRUE(folder.history().losses.empty());
}

TEST(Sampler, CoversEachRangeEvenlyOnItsScale) {
  std::map<int, int> layers;
  int small_rates = 0;
  for (int seed = 0; seed < 4000; ++seed) {
    const auto config = to_config(kSpace, random_point(kSpace, seed));
    ++layers[config.integer("layers")];
    small_rates += config.real("rate") < 0.01 ? 1 : 0;
    const auto again = to_config(kSpace, to_point(kSpace, config));
    ASSERT_EQ(again.integer("layers"), config.integer("layers"));
    ASSERT_NEAR(again.real("rate") / config.real("rate"), 1, 1e-9);
  }
  ASSERT_EQ(layers.size(), 4);
  for (int count = 1; count <= 4; ++count) EXPECT_NEAR(layers[count], 1000, 100);
  EXPECT_NEAR(small_rates, 2000, 100);
}

TEST(Sampler, TpeBeatsRandomSearchOnASmoothLoss) {
  const auto total_best = [](const std::string& sampler) {
    auto sweep = make_sweep(64, sampler);
    sweep.tables[0].splits.resize(20);
    const EndedJobs none;
    Schedule schedule(sweep.study, sweep.tables, none, sweep.estimate);
    std::vector<double> best(20, HUGE_VAL);
    while (const auto job = schedule.next()) {
      const double loss = loss_of(job->config);
      best[job->key.search.split] = std::min(best[job->key.search.split], loss);
      schedule.record(*job, {.valid_rmse = loss});
    }
    return std::accumulate(best.begin(), best.end(), 0.0);
  };
  EXPECT_LT(total_best("tpe"), total_best("random") / 2);
}

}  // namespace
}  // namespace mogat::sweep
