#include <algorithm>
#include <format>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/columns.hpp"
#include "cli/commands.hpp"
#include "cli/program.hpp"
#include "store/journal.hpp"
#include "store/results.hpp"
#include "sweep/progress.hpp"

namespace mogat::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kCausesShown = 10;

struct Leader {
  std::string model;
  int splits = 0;  // with a full fit
  int searches_finished = 0;
  double valid_rmse = 0;  // the mean of those splits' best
};

// Those scored on more splits come first, since means over different splits do not compare.
std::vector<Leader> leaders_of(const store::DatasetResult& dataset) {
  std::vector<Leader> leaders;
  for (const auto& model : dataset.models) {
    auto& leader = leaders.emplace_back(model.name);
    for (const auto& split : model.splits) {
      leader.searches_finished += split.finished ? 1 : 0;
      if (!split.chosen) continue;
      ++leader.splits;
      leader.valid_rmse += split.chosen->job.outcome.valid_rmse;
    }
    leader.valid_rmse = leader.splits > 0 ? leader.valid_rmse / leader.splits : store::kAbsent;
  }
  std::ranges::stable_sort(leaders, {}, [](const Leader& leader) {
    return std::pair(-leader.splits, leader.splits > 0 ? leader.valid_rmse : 0);
  });
  return leaders;
}

// Test scores are left out, so that no one stops or extends a study because of them.
struct Status {
  store::Results results;
  std::map<store::JobKey, int> running;  // with the rank of each
  std::vector<const store::FinishedJob*> failed;
  std::string state;

  explicit Status(const std::filesystem::path& folder) {
    bool alive = false;
    if (is_regular_file(folder / store::kJournalFile) && !store::has_only_results(folder)) {
      alive = store::in_use(folder);
      const auto history = store::read_history(folder);
      results = store::derive_results(history, folder);
      if (alive) running = history.running;
    } else {
      results = store::read_results(folder);
    }
    state = alive ? "running" : results.finished() ? "finished" : "stopped";
    for (const auto& job : results.jobs) {
      if (job.outcome.failed()) failed.push_back(&job);
    }
  }
};

Json job_json(const store::JobKey& job) {
  return {{"dataset", job.search.dataset},
          {"model", job.search.model},
          {"split", job.search.split},
          {"trial", job.trial},
          {"max_epochs", job.max_epochs}};
}

Json to_json(const Status& status) {
  Json object = {{"state", status.state},
                 {"jobs", status.results.planned_jobs},
                 {"jobs_done", status.results.jobs.size()},
                 {"running", Json::array()},
                 {"failures", Json::array()},
                 {"leaders", Json::array()}};
  for (const auto& [job, rank] : status.running) {
    object["running"].emplace_back(job_json(job))["rank"] = rank;
  }
  for (const auto* job : status.failed) {
    object["failures"].emplace_back(job_json(job->key))["cause"] = job->outcome.failure;
  }
  for (const auto& dataset : status.results.datasets) {
    for (const auto& leader : leaders_of(dataset)) {
      object["leaders"].push_back({{"dataset", dataset.table.name},
                                   {"model", leader.model},
                                   {"valid_rmse", leader.valid_rmse},
                                   {"splits_scored", leader.splits},
                                   {"splits_finished", leader.searches_finished}});
    }
  }
  return object;
}

void print_failures(const Status& status) {
  std::map<std::string, std::vector<store::JobKey>> by_cause;
  for (const auto* job : status.failed) by_cause[job->outcome.failure].push_back(job->key);
  std::vector<std::vector<std::string>> rows = {{"jobs", "first", "cause"}};
  for (const auto& [cause, jobs] : by_cause) {
    if (rows.size() > kCausesShown) break;
    rows.push_back({std::to_string(jobs.size()), sweep::describe(jobs.front()), cause});
  }
  std::cout << "\nFailures\n" << align_columns(rows);
  if (by_cause.size() > kCausesShown) std::cout << "  (--json lists the other causes)\n";
}

void print(const Status& status) {
  const auto& results = status.results;
  const auto& run = results.runs.back();
  std::cout << std::format("{}: {} of {} jobs done, {} failed, {} running\n", status.state,
                           results.jobs.size(), results.planned_jobs, status.failed.size(),
                           status.running.size())
            << std::format("Last started {} on {} rank{}: {}\n", run.started, run.ranks,
                           run.ranks == 1 ? "" : "s", run.command);
  for (const auto& dataset : results.datasets) {
    std::vector<std::vector<std::string>> rows = {
        {"model", "validation RMSE", "splits scored", "splits finished"}};
    for (const auto& leader : leaders_of(dataset)) {
      rows.push_back(
          {leader.model, leader.splits > 0 ? std::format("{:#.4g}", leader.valid_rmse) : "-",
           std::to_string(leader.splits),
           std::format("{} of {}", leader.searches_finished, dataset.table.splits.size())});
    }
    std::cout << '\n' << dataset.table.name << '\n' << align_columns(rows);
  }
  if (!status.failed.empty()) print_failures(status);
}

}  // namespace

int status(const Arguments& arguments) {
  std::string folder;
  Options options("mogat status DIR",
                  "Shows the progress, leaders and failures of a sweep, while it runs or after.");
  options.positional("DIR", folder).parse(arguments);
  const Status status(folder);
  if (options.json()) {
    print_json(to_json(status));
  } else {
    print(status);
  }
  return kDone;
}

}  // namespace mogat::cli
