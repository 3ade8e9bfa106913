#include "cli/models.hpp"
#include "cli/sweep/program.hpp"

int main(int argc, char** argv) {
  using namespace mogat::cli;
  const Engine engine{
      .models = models(),
      .slots = [](const SweepOptions& /*options*/) { return std::vector<std::string>{"cpu"}; },
      .best_precision = [] { return std::string("fp32"); },
  };
  return sweep_main(argc, argv, engine);
}
