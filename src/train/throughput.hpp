#pragma once

#include <string>

#include "graph/dataset.hpp"
#include "model/model.hpp"

namespace mogat::train {

struct Workload {
  std::string device = "cpu";
  int trials = 1;  // at once, each on its own thread
  double seconds = 3;
};

// Training molecules a second, summed over the trials, each at its median epoch. An epoch is the
// training loop's own, with its batch building, over as many full batches as the dataset gives.
double measure_throughput(const ModelSpec& spec, Config config, const Dataset& dataset,
                          const Workload& workload);

// Molecules a second that an untrained model predicts, on a random tenth of the dataset.
double measure_scoring(const ModelSpec& spec, const Config& config, const Dataset& dataset);

}  // namespace mogat::train
