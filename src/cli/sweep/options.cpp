#include "cli/sweep/options.hpp"

#include <algorithm>
#include <charconv>
#include <format>
#include <map>
#include <utility>

#include "cli/sweep/study_file.hpp"
#include "core/error.hpp"

namespace mogat::cli {
namespace {

Options declare(SweepOptions& sweep) {
  auto& study = sweep.study;
  Options options(
      "[mpirun -n N] mogat-sweep [STUDY.toml] [OPTIONS]",
      "Tunes each model on each split of each dataset, and compares them on the test rows.\n"
      "With no arguments it runs five networks on esol, freesolv and lipophilicity.\n"
      "The same command again resumes a study, and more trials, models or splits extend it.");
  sweep.data.add_to(options);
  options.positional("STUDY.toml", sweep.study_file, /*required=*/false)
      .value("models", sweep.models, "A,B",
             "the models, or all (default mogat,attentivefp,gcn,weave,mpnn); mean is always added")
      .value("set", sweep.settings, "[MODEL.]KEY=VALUE",
             "fixes a hyperparameter, or searches it over LOW:HIGH; may be repeated")
      .count("trials", study.trials, 1, 100'000,
             "configurations for each dataset, model and split (default 32)")
      .count("epochs", study.epochs, 1, 100'000, "the most epochs of a fit (default 300)")
      .value("sampler", study.sampler, "KIND", "random (default) or tpe")
      .value("pruner", study.pruner, "KIND", "halving (default) stops poor trials early; or none")
      .value("seed", study.seed, "N", "the seed of the splits, search and weights (default 0)")
      .value("compare", study.comparison, "A,B",
             "the comparison declared beforehand (default mogat,attentivefp)")
      .value("out", sweep.out, "DIR", "the study's folder (default mogat-results)")
      .value("max-time", sweep.max_time, "TIME", "stop resumably after this long, as 2h or 1h30m")
      .value("timeout", sweep.timeout, "TIME",
             "give a job to another worker after this long with no sign of life (default 10m)")
      .value("device", sweep.device, "auto|cpu|cuda", "where networks train (default auto)")
      .count("trials-per-gpu", sweep.trials_per_gpu, 1, 64,
             "how many a rank with a GPU runs at once (default 8)")
      .flag("dry-run", sweep.dry_run, "print the number of jobs and an estimate of core-hours");
  return options;
}

// Returns the flags, to ask which were given.
Options read_flags(SweepOptions& sweep, const Arguments& arguments) {
  auto settings = std::exchange(sweep.settings, {});
  auto options = declare(sweep);
  options.parse(arguments);
  std::ranges::move(split_commas(sweep.settings), std::back_inserter(settings));
  sweep.settings = std::move(settings);
  check_choice("device", sweep.device, {"auto", "cpu", "cuda"});
  check_choice("sampler", sweep.study.sampler, {"random", "tpe"});
  check_choice("pruner", sweep.study.pruner, {"none", "halving"});
  return options;
}

}  // namespace

void read_value(const std::string& text, Duration& value) {
  const std::map<char, double> units = {{'s', 1}, {'m', 60}, {'h', 3600}, {'d', 86400}};
  value.seconds = 0;
  const char* const end = text.data() + text.size();
  const char* next = text.data();
  while (next != end) {
    double number = 0;
    const auto [unit, error] = std::from_chars(next, end, number, std::chars_format::fixed);
    if (error != std::errc() || number < 0 || unit == end || !units.contains(*unit)) break;
    value.seconds += number * units.at(*unit);
    next = unit + 1;
  }
  if (next == end && value.seconds > 0) return;
  throw InputError(std::format("needs a time such as 90s, 45m or 1h30m, not \"{}\"", text));
}

void SweepOptions::parse(const Arguments& arguments) {
  const auto given = read_flags(*this, arguments);
  if (!study_file.empty()) {
    settings.clear();
    for (const auto& [place, flags] : read_study_file(study_file)) {
      try {
        json = read_flags(*this, flags).json() || json;
      } catch (const InputError& error) {
        throw InputError(place + ": " + error.what());
      }
    }
    // These are two ways to say one thing, so either flag overrides both keys.
    if (given.given("split")) data.split_files.clear();
    if (given.given("split-file")) data.split.reset();
    read_flags(*this, arguments);
  }
  json = json || given.json();
  models = split_commas(models);
  study.comparison = split_commas(study.comparison);
  if (out.empty()) throw InputError("--out needs the name of a folder");
}

}  // namespace mogat::cli
