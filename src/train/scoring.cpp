#include "train/scoring.hpp"

#include <c10/core/GradMode.h>

namespace mogat::train {

std::vector<Molecules> chunks(const Molecules& molecules) {
  constexpr std::size_t kAtoms = 8192;
  constexpr std::size_t kPairs = 400'000;
  std::vector<Molecules> result;
  std::size_t atoms = 0;
  std::size_t pairs = 0;
  for (const auto* molecule : molecules) {
    if (result.empty() || atoms >= kAtoms || pairs >= kPairs) {
      result.emplace_back();
      atoms = pairs = 0;
    }
    result.back().push_back(molecule);
    atoms += molecule->atoms.size();
    pairs += molecule->atoms.size() * molecule->atoms.size();
  }
  return result;
}

Scorer::Chunk::Chunk(const nn::Network& network, const Device& device, const Wiring& wiring)
    : batch(network.plan, Shape::of(wiring), device.place), run(device, [&, this] {
        const c10::NoGradGuard no_gradient;
        ops::Pass pass(device.backend(Precision::fp32));
        const auto result = network.forward(batch).predicted;
        // A replay writes where the recorded run did.
        predicted = predicted.defined() ? predicted.copy_(result) : result;
      }) {
  batch.copy_from({network.plan, wiring});
}

Scorer::Scorer(const nn::Network& network, const Device& device, const Molecules& molecules) {
  for (const auto& chunk : chunks(molecules)) {
    chunks_.emplace_back(network, device, wire(network.plan, chunk));
  }
}

void Scorer::predict(Targets& predicted) {
  for (auto& chunk : chunks_) {
    chunk.run();
    const auto values = chunk.predicted.cpu();
    const float* const first = values.data_ptr<float>();
    predicted.values.insert(predicted.values.end(), first, first + values.numel());
  }
}

}  // namespace mogat::train
