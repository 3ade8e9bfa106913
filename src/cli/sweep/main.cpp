#include "cli/models.hpp"
#include "cli/program.hpp"
#include "cli/sweep/program.hpp"
#include "train/placement.hpp"

namespace mogat::cli {
namespace {

std::vector<std::string> slots(const SweepOptions& options) {
  const auto device = train::place(options.device);
  if (device == "cpu") return {device};
  train::check_replay(device, models());
  return std::vector(options.trials_per_gpu, device);
}

}  // namespace
}  // namespace mogat::cli

int main(int argc, char** argv) {
  using namespace mogat::cli;
  const Engine engine{
      .models = models(),
      .slots = slots,
      .best_precision = mogat::train::best_precision,
      .versions = mogat::train::library_versions(),
  };
  end_program(sweep_main(argc, argv, engine));
}
