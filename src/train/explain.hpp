#pragma once

#include "model/model.hpp"
#include "nn/network.hpp"

namespace mogat::train {

// In standardised units. The network's parameters are constant.
Explanation explain(const nn::Network& network, const Molecule& molecule, int target);

}  // namespace mogat::train
