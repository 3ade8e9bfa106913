#pragma once

#include <cmath>
#include <numeric>

#include "cli/models.hpp"
#include "graph/random_molecule.hpp"
#include "train/fit.hpp"
#include "train/network_model.hpp"

// Shared with the tests of ranks and GPUs, which do without GoogleTest.
namespace mogat::test {

using at::Tensor;

inline std::vector<std::string> network_names() {
  std::vector<std::string> names;
  for (const auto& spec : cli::models()) {
    if (spec.network) names.push_back(spec.name);
  }
  return names;
}

// Random molecules with two targets, the second with gaps. The first molecule is a lone atom.
struct Data {
  explicit Data(int count, std::uint64_t seed = 1, int most_atoms = 9)
      : molecules(count), rows(count) {
    Random random(seed);
    sample.targets.columns = 2;
    for (int i = 0; i < count; ++i) {
      molecules[i] = random_molecule(random, i == 0 ? 1 : most_atoms);
      sample.molecules.push_back(&molecules[i]);
      sample.targets.values.push_back(random.uniform(-2, 2));
      sample.targets.values.push_back(i % 3 == 1 ? NAN : random.uniform(-2, 2));
    }
    std::ranges::iota(rows, 0);
  }

  std::vector<Molecule> molecules;
  Sample sample;
  std::vector<std::int32_t> rows;
};

// A network that is ready to train. Its width is no multiple of a vector's, and enough for bf16.
struct Subject {
  explicit Subject(const std::string& name, std::vector<std::string> settings = {},
                   at::Device place = at::kCPU) {
    const auto& spec = cli::find_model(name);
    settings.insert(settings.begin(), {"width=53", "layers=3", "dropout=0"});
    if (spec.needs_descriptors) settings.emplace_back("descriptor_dropout=0");
    config = spec.space.configure(settings);
    network = train::make_network(spec, config, 2, 7);
    network->parameters.start_training(place);
  }

  // The flat gradient of one batch. `pad` maps the room that it needs to the room that it gets.
  template <class Pad = std::identity>
  Tensor gradient(const train::Lesson& lesson, const ops::Backend& backend, Group* group = nullptr,
                  Pad pad = {}) {
    const auto& flat = network->parameters.gradient();
    const Shape shape = pad(Shape::of(lesson.wiring));
    const train::StepInputs inputs(network->plan, shape, 2, flat.device());
    inputs.copy_from({network->plan, shape, lesson});
    flat.zero_();
    loss = train::learn(*network, inputs, backend, group).item<double>();
    return flat.clone().cpu();
  }

  train::Course course(const Data& data, const Group* group = nullptr) const {
    return {network->plan, data.sample.molecules, data.sample.targets, group};
  }

  Config config;
  std::unique_ptr<nn::Network> network;
  double loss = 0;
};

inline Shape roomy(const Shape& shape) { return shape.grown_to(shape); }

inline double distance(const Tensor& actual, const Tensor& expected) {
  return actual.sub(expected).norm().div(expected.norm()).item<double>();
}

}  // namespace mogat::test
