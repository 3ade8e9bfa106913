#pragma once

#include <list>
#include <vector>

#include "core/targets.hpp"
#include "nn/network.hpp"
#include "train/device.hpp"

namespace mogat::train {

// Runs of molecules that are large enough to share environments, and small enough to bound memory.
std::vector<Molecules> chunks(const Molecules& molecules);

// Predicts the same molecules again and again, in fp32, as the network's parameters change.
class Scorer {
 public:
  Scorer(const nn::Network& network, const Device& device, const Molecules& molecules);

  // Appends the standardised predictions.
  void predict(Targets& predicted);

 private:
  struct Chunk {
    Chunk(const nn::Network& network, const Device& device, const Wiring& wiring);

    nn::Batch batch;
    at::Tensor predicted;
    Repeated run;
  };

  std::list<Chunk> chunks_;
};

}  // namespace mogat::train
