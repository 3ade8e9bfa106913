// What each search finds, and the epochs that it spends, beside 32 full random trials.
//   search_budget CURVES_FILE SEEDS --dataset A,B --models MODEL [--set ...] [--sampler tpe]
// A shorter fit is the start of a longer one, so each validation curve is computed once, kept in
// CURVES_FILE, and replayed to the sweep's own search code.
#include <algorithm>
#include <cmath>
#include <format>
#include <fstream>
#include <iostream>
#include <sstream>

#include "chem/load.hpp"
#include "cli/models.hpp"
#include "cli/sweep/study.hpp"
#include "core/error.hpp"
#include "model/trial.hpp"
#include "sweep/schedule.hpp"

namespace mogat::sweep {
namespace {

// A line of the file: a name, the epochs allowed, and the loss after each epoch that was run.
class Curves {
 public:
  explicit Curves(const std::string& path) : file_(path, std::ios::app) {
    std::ifstream lines(path);
    for (std::string line; std::getline(lines, line);) {
      std::istringstream words(line);
      std::string name;
      Curve curve;
      words >> name >> curve.allowed;
      for (double loss = 0; words >> loss;) curve.losses.push_back(loss);
      curves_[name] = std::move(curve);
    }
  }

  store::Outcome outcome(const ModelSpec& spec, const Dataset& dataset, std::uint64_t seed,
                         const Job& job) {
    const auto name = std::format("{},{},{},{},{}", dataset.name, spec.name, seed, job.key.trial,
                                  join(job.config.assignments(), ","));
    auto& [allowed, losses] = curves_[name];
    if (allowed < job.key.max_epochs && std::ssize(losses) == allowed) {
      allowed = job.key.max_epochs;
      losses.clear();
      try {
        run_trial(spec, job.config, dataset, dataset.splits.front(),
                  {.seed = fit_seed(seed, job.key),
                   .epochs = allowed,
                   .on_epoch = [&](int /*epoch*/, double loss) { losses.push_back(loss); }});
      } catch (const TrialError&) {
        losses.clear();
      }
      file_ << name << ' ' << allowed;
      for (const double loss : losses) file_ << ' ' << to_string(loss);
      file_ << '\n' << std::flush;
    }
    if (losses.empty()) return {.failure = "diverged"};
    const int epochs = std::min(job.key.max_epochs, static_cast<int>(losses.size()));
    return {.epochs = epochs,
            .valid_rmse = *std::min_element(losses.begin(), losses.begin() + epochs)};
  }

 private:
  struct Curve {
    int allowed = 0;
    std::vector<double> losses;
  };

  std::ofstream file_;
  std::map<std::string, Curve> curves_;
};

struct Method {
  std::string sampler;
  bool halving;
  int trials;
};

struct Found {
  double valid_rmse = HUGE_VAL;
  int epochs = 0;
};

Found search(const Method& method, const ModelSpec& spec, const Dataset& dataset,
             std::uint64_t seed, Curves& curves) {
  store::Study study{.models = {{spec.name, spec.space, spec.network}},
                     .trials = method.trials,
                     .sampler = method.sampler,
                     .seed = seed};
  if (method.halving) study.rungs = halving_rungs(study.epochs);
  const EndedJobs none;
  Schedule schedule(study, {{.splits = {{}}}}, none, [](auto&, auto&) { return 1.0; });
  Found found;
  while (const auto job = schedule.next()) {
    const auto outcome = curves.outcome(spec, dataset, seed, *job);
    found.epochs += outcome.epochs;
    if (job->key.max_epochs == study.epochs && !outcome.failed()) {
      found.valid_rmse = std::min(found.valid_rmse, outcome.valid_rmse);
    }
    schedule.record(*job, outcome);
  }
  return found;
}

void compare(const std::vector<Method>& methods, const ModelSpec& spec, const std::string& name,
             std::uint64_t first_seed, int seeds, Curves& curves) {
  std::vector<std::vector<Found>> found(methods.size());
  for (int i = 0; i < seeds; ++i) {
    const std::uint64_t seed = first_seed + i;
    const auto dataset = chem::load_dataset({.dataset = name, .splits = 1, .seed = seed}, false);
    for (std::size_t m = 0; m < methods.size(); ++m) {
      found[m].push_back(search(methods[m], spec, dataset, seed, curves));
    }
  }
  for (std::size_t m = 0; m < methods.size(); ++m) {
    double rmse = 0;
    double epochs = 0;
    std::string each;
    for (const auto& one : found[m]) {
      rmse += one.valid_rmse / seeds;
      epochs += static_cast<double>(one.epochs) / seeds;
      each += std::format(" {:.3f}", one.valid_rmse);
    }
    const auto& [sampler, halving, trials] = methods[m];
    std::cout << std::format(
                     "{:9} {:6} {:7} {:2} trials: RMSE {:.4f} in {:4.0f} epochs; by seed{}\n", name,
                     sampler, halving ? "halving" : "none", trials, rmse, epochs, each)
              << std::flush;
  }
}

}  // namespace
}  // namespace mogat::sweep

int main(int argc, char** argv) {
  using namespace mogat;
  if (argc < 3) return 2;
  cli::SweepOptions options;
  options.parse({argv + 3, argv + argc});
  const auto study = cli::make_study(options, {.models = cli::models()});
  auto spec = cli::find_model(study.models.front().name);
  spec.space = study.models.front().space;

  std::vector<sweep::Method> methods = {{"random", false, 32},
                                        {"random", false, 1},
                                        {"random", false, 10},
                                        {"random", true, 32},
                                        {"random", true, 48}};
  if (study.sampler != "random") {
    for (const int trials : {32, 48}) methods.push_back({study.sampler, true, trials});
  }
  sweep::Curves curves(argv[1]);
  for (const auto& request : options.data.requests(study.seed)) {
    sweep::compare(methods, spec, request.dataset, study.seed, std::stoi(argv[2]), curves);
  }
}
