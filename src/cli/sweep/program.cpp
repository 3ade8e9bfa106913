#include "cli/sweep/program.hpp"

#include <algorithm>
#include <csignal>
#include <format>
#include <iostream>
#include <nlohmann/json.hpp>

#include "chem/load.hpp"
#include "cli/program.hpp"
#include "cli/reporting.hpp"
#include "cli/sweep/estimate.hpp"
#include "cli/sweep/job.hpp"
#include "cli/sweep/kept_models.hpp"
#include "cli/sweep/provenance.hpp"
#include "cli/sweep/study.hpp"
#include "cli/sweep/summary.hpp"
#include "core/parallel.hpp"
#include "sweep/cluster.hpp"
#include "sweep/signals.hpp"
#include "sweep/verdict.hpp"

namespace mogat::cli {
namespace {

namespace fs = std::filesystem;

// The coordinator holds about 3 KB a job.
constexpr std::int64_t kMostJobs = 1'000'000;

// What rank 0 does.
class Command {
 public:
  // Refuses all that is wrong with the options or the data, before the folder is touched.
  Command(const SweepOptions& options, const Engine& engine, store::Run run)
      : options_(options),
        engine_(engine),
        sweep_{.study = make_study(options, engine),
               .run = std::move(run),
               .max_seconds = options.max_time.seconds,
               .timeout_seconds = options.timeout.seconds} {
    const bool descriptors = std::ranges::any_of(sweep_.study.models, [&](const auto& model) {
      return engine.model(model.name).needs_descriptors;
    });
    for (const auto& request : options.data.requests(sweep_.study.seed)) {
      const auto& dataset =
          datasets_.emplace_back(chem::load_dataset(request, descriptors, available_cores()));
      sweep_.tables.push_back(without_features(dataset));
      sweep_.data.emplace(dataset.name, data_message(dataset));
      if (dataset.left_out.empty()) continue;
      std::cerr << std::format("{}: {} rows are left out; `mogat data check` says why\n",
                               dataset.name, dataset.left_out.size());
    }
    jobs_ = sweep::planned_jobs(sweep_.study, sweep_.tables);
    if (jobs_ > kMostJobs) {
      throw InputError(std::format("the study has {} jobs, and the limit is {}", jobs_, kMostJobs));
    }
  }

  int dry_run() {
    const auto journal = folder() / store::kJournalFile;
    const auto history = fs::exists(journal) ? store::replay(journal).history : store::History();
    adopt(history);
    const auto done = history.jobs().size();
    const double hours = estimate_seconds(sweep_, history, datasets_, engine_) / 3600;
    if (options_.json) {
      print_json({{"jobs", jobs_}, {"jobs_done", done}, {"core_hours", hours}});
    } else {
      std::cout << std::format(
          "{} jobs, of which {} are done.\nThe rest take about {:.3g} core-hours on this "
          "processor, or less where fits stop early.\n",
          jobs_, done, hours);
    }
    return kDone;
  }

  int run(sweep::Cluster& cluster) {
    store::Journal journal(folder());
    const auto& history = journal.history();
    adopt(history);
    sweep::catch_signal(SIGINT);
    sweep::catch_signal(SIGTERM);
    sweep::post_verdict(sweep::kRequeue);
    auto stop = sweep::coordinate(sweep_, journal, cluster, std::cerr);

    store::Results results;
    try {
      if (!history.runs.empty()) {
        results = store::derive_results(history, folder());
        store::write_results(results, folder());
      }
      if (!stop) publish(history, results);
    } catch (const StorageError& error) {
      stop = sweep::Stop{error.what()};
    }
    print(results, stop);
    requeue_ = stop && stop->passing;
    return stop ? kStoppedEarly : kDone;
  }

  bool requeue() const { return requeue_; }

 private:
  fs::path folder() const { return options_.out; }

  void adopt(const store::History& history) {
    resolve_auto_precision(sweep_.study, history.study, engine_);
    sweep::check_resumable(sweep_, history);
    sweep_.estimate = estimate_work(sweep_.study, datasets_, engine_);
  }

  // What a finished study adds to its folder.
  void publish(const store::History& history, const store::Results& results) {
    for (std::size_t d = 0; d < datasets_.size(); ++d) {
      keep_models(datasets_[d], results.datasets[d], history, folder());
    }
    const auto find_model = [&](std::string_view name) -> const ModelSpec& {
      return engine_.model(std::string(name));
    };
    verdicts_ = publish_report(results, folder(), find_model, available_cores()).verdicts;
  }

  void print(const store::Results& results, const std::optional<sweep::Stop>& stop) const {
    const auto failed =
        std::ranges::count_if(results.jobs, [](const auto& job) { return job.outcome.failed(); });
    if (stop) {
      std::cerr << std::format(
          "Stopped early: {}. Finished jobs are kept, and the same command resumes the study.\n",
          stop->reason);
    }
    if (options_.json) {
      using Json = nlohmann::ordered_json;
      print_json({{"out", options_.out},
                  {"finished", !stop},
                  {"stopped", stop ? Json(stop->reason) : Json()},
                  {"jobs_done", results.jobs.size()},
                  {"jobs_failed", failed},
                  {"results", stop ? Json::array() : summary_json(results)}});
    } else if (!stop) {
      std::cout << summary_table(results) << '\n';
      for (const auto& verdict : verdicts_)
        std::cout << verdict.title << ": " << verdict.headline << '\n';
      if (failed > 0) {
        std::cout << std::format("{} of {} jobs failed; `mogat status {}` says why.\n", failed,
                                 results.jobs.size(), options_.out);
      }
      std::cout << std::format("The results, the chosen models and report.html are in {}\n",
                               options_.out);
    }
  }

  const SweepOptions& options_;
  const Engine& engine_;
  sweep::Sweep sweep_;
  std::vector<Dataset> datasets_;
  std::vector<report::Verdict> verdicts_;
  std::int64_t jobs_ = 0;
  bool requeue_ = false;
};

}  // namespace

int sweep_main(int argc, char** argv, const Engine& engine) {
  std::optional<sweep::Cluster> cluster;
  bool requeue = false;
  const int status = run_program("mogat-sweep", argc, argv, [&](const Arguments& arguments) {
    // A mistake waits until MPI has started, so that rank 0 alone reports it.
    SweepOptions options;
    std::exception_ptr mistake;
    try {
      options.parse(arguments);
    } catch (const InputError&) {
      mistake = std::current_exception();
    }
    cluster.emplace(mistake ? std::vector<std::string>{"cpu"} : engine.slots(options),
                    job_runner(engine), options.timeout.seconds);
    if (mistake) std::rethrow_exception(mistake);

    Command command(options, engine, describe_run(arguments, cluster->ranks(), engine));
    const int result = options.dry_run ? command.dry_run() : command.run(*cluster);
    requeue = command.requeue();
    return result;
  });
  sweep::post_verdict(requeue ? sweep::kRequeue : std::to_string(status));
  if (cluster) cluster->leave(status);
  return status;
}

}  // namespace mogat::cli
