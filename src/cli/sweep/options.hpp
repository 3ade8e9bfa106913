#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "cli/data_options.hpp"
#include "store/study.hpp"

namespace mogat::cli {

// "90s", "45m", "2h", "1h30m" or "1.5d". Bare numbers are refused: Slurm's would be minutes.
struct Duration {
  double seconds = 0;
};
void read_value(const std::string& text, Duration& value);

// The defaults are the paper's benchmark.
struct SweepOptions {
  std::string study_file;
  DataOptions data{.datasets = {"esol", "freesolv", "lipophilicity"}};
  std::vector<std::string> models = {"mogat", "attentivefp", "gcn", "weave", "mpnn"};
  std::vector<std::string> settings;        // the study file's, then the command line's
  store::Study study{.pruner = "halving"};  // without its models and rungs
  std::string out = "mogat-results";
  Duration max_time{std::numeric_limits<double>::infinity()};
  Duration timeout{600};
  std::string device = "auto";
  int trials_per_gpu = 8;
  bool dry_run = false;
  bool json = false;

  // Reads the flags and the study file that they name; a flag overrides the file. Throws
  // InputError or HelpShown.
  void parse(const Arguments& arguments);
};

}  // namespace mogat::cli
