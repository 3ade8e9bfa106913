#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "model/model.hpp"

// What a network's file uses to become a model: the hyperparameters, and the training loop.
namespace mogat {

namespace nn {
class Network;
}

Hyperparameter layers(int standard, Range search);
Hyperparameter readout_steps(int standard, Range search);
Hyperparameter width(int standard, Range search, int most = 1024);

struct TrainingDefaults {
  double dropout = 0;
  double learning_rate = 0.001;
  int batch_size = 64;
};
// The network's own hyperparameters, and those of training.
Space network_space(std::vector<Hyperparameter> own, TrainingDefaults defaults = {});
// AttentiveFP's published settings and search ranges.
Space attentive_space(const std::string& reset);

using MakeNetwork = std::function<std::unique_ptr<nn::Network>(const Config&, int targets)>;
ModelSpec network_spec(std::string name, Space space, const MakeNetwork& make);

template <class Network>
ModelSpec network_spec(std::string name, Space space) {
  return network_spec(std::move(name), std::move(space), [](const Config& config, int targets) {
    return std::make_unique<Network>(config, targets);
  });
}

}  // namespace mogat
