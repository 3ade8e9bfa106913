#pragma once

#include <vector>

#include "cli/sweep/engine.hpp"
#include "graph/dataset.hpp"
#include "store/history.hpp"
#include "sweep/coordinator.hpp"

namespace mogat::cli {

// The work of an epoch, from the FLOPs of each network's defaults. It trains nothing.
sweep::Estimate estimate_work(const store::Study& study, const std::vector<Dataset>& datasets,
                              const Engine& engine);

// The core-seconds of the jobs that `history` lacks, if none stops early. It times a few epochs of
// each model on each dataset.
double estimate_seconds(const sweep::Sweep& sweep, const store::History& history,
                        const std::vector<Dataset>& datasets, const Engine& engine);

}  // namespace mogat::cli
