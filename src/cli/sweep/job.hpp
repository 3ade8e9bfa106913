#pragma once

#include "cli/sweep/engine.hpp"
#include "graph/dataset.hpp"
#include "sweep/worker.hpp"

namespace mogat::cli {

// Brings a dataset to a worker. Throws InputError for one that is too large for MPI.
sweep::Message data_message(const Dataset& dataset);

// How a worker runs jobs on the dataset of such a message. `engine` must outlive the result.
sweep::Prepare job_runner(const Engine& engine);

}  // namespace mogat::cli
