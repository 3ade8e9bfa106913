#pragma once

#include "model/model.hpp"
#include "train/device.hpp"

namespace mogat::train {

// The check of hardware.hpp, for one network.
double check_replay(const Device& device, const ModelSpec& spec);

}  // namespace mogat::train
