// The sweep's search over the unit cube, for bench/tpe_optuna.py. It prints each point on a line,
// and reads the point's loss.
//   tpe_ask_tell random|tpe DIMENSIONS TRIALS SEED
#include <iostream>

#include "sweep/schedule.hpp"

int main(int argc, char** argv) {
  using namespace mogat;
  if (argc != 5) return 2;
  store::Study study{.models = {{.name = "function"}},
                     .trials = std::stoi(argv[3]),
                     .sampler = argv[1],
                     .seed = std::stoull(argv[4])};
  auto& parameters = study.models[0].space.hyperparameters;
  // Trial 0 is a random point too, since many test functions are least at the centre.
  Random random(study.seed);
  for (int d = 0; d < std::stoi(argv[2]); ++d) {
    parameters.push_back({"x" + std::to_string(d), random.uniform(), {0, 1}, Range{0, 1}});
  }

  const sweep::EndedJobs none;
  sweep::Schedule schedule(study, {{.splits = {{}}}}, none, [](auto&, auto&) { return 1.0; });
  while (const auto job = schedule.next()) {
    for (const auto& x : parameters) std::cout << to_string(job->config.real(x.key)) << ' ';
    std::cout << '\n';
    double loss = 0;
    if (!(std::cin >> loss)) return 1;
    schedule.record(*job, {.valid_rmse = loss});
  }
}
