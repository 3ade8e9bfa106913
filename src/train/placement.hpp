#pragma once

#include <map>
#include <string>
#include <vector>

#include "train/hardware.hpp"

// Which device a rank trains on, as a pure function of what it can see.
namespace mogat::train {

using Environment = std::map<std::string, std::string>;

// `request` is auto, cpu or cuda, and the result is "cpu" or "cuda:N". Under auto each GPU gets one
// rank, and the rest of the node's ranks use their cores; under cuda they double up.
// Throws InputError.
std::string place(const std::string& request, const Gpus& gpus, const Environment& environment);
// For this process.
std::string place(const std::string& request);

// Given each rank's GPU by its UUID, or empty text for none: whether they can use NCCL, or else
// MPI. Throws InputError for two ranks on one GPU, or for GPUs and processors mixed.
bool all_on_own_gpus(const std::vector<std::string>& uuids);

}  // namespace mogat::train
