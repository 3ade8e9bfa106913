#include "cli/models.hpp"
#include "cli/sweep/program.hpp"
#include "train/hardware.hpp"

int main(int argc, char** argv) {
  using namespace mogat::cli;
  const Engine engine{
      .models = models(),
      .slots = [](const SweepOptions& /*options*/) { return std::vector<std::string>{"cpu"}; },
      .best_precision = mogat::train::best_precision,
      .versions = mogat::train::library_versions(),
  };
  return sweep_main(argc, argv, engine);
}
