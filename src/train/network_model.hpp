#pragma once

#include <memory>

#include "model/model.hpp"
#include "nn/network.hpp"

namespace mogat::train {

// The network of a model that `network_spec` made, with the seed's initial weights.
std::unique_ptr<nn::Network> make_network(const ModelSpec& spec, const Config& config, int targets,
                                          std::uint64_t seed);

}  // namespace mogat::train
