#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/model.hpp"

// What commands ask of the machine, without LibTorch's headers.
namespace mogat::train {

// What precision=auto stands for on this processor.
std::string best_precision();
std::map<std::string, std::string> library_versions();

struct Gpu {
  std::string name;
  std::string uuid;  // the same whichever process looks, and however it numbers its GPUs
  double gibibytes = 0;
};
struct Gpus {
  std::vector<Gpu> visible;
  std::string why_none;
};
Gpus find_gpus();

// For each network, compares five replayed training steps with plain ones, and returns the largest
// relative difference. Throws std::runtime_error if they disagree.
double check_replay(const std::string& device, const std::vector<ModelSpec>& models);

}  // namespace mogat::train
