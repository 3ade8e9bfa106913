#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "cli/sweep/options.hpp"
#include "model/model.hpp"

namespace mogat::cli {

// All that mogat-sweep knows of the code that trains.
struct Engine {
  std::vector<ModelSpec> models;  // "mean" among them
  // The device of each job that this rank runs at once. Called on every rank, before MPI starts.
  std::function<std::vector<std::string>(const SweepOptions&)> slots;
  // What precision=auto stands for. Called on rank 0.
  std::function<std::string()> best_precision;
  std::map<std::string, std::string> versions;  // of its libraries

  // Throws InputError, with the valid names.
  const ModelSpec& model(const std::string& name) const;
};

}  // namespace mogat::cli
