#include "train/replay_check.hpp"

#include <ATen/ops/tensor.h>

#include <algorithm>
#include <stdexcept>

#include "core/random.hpp"
#include "graph/random_molecule.hpp"
#include "train/fit.hpp"
#include "train/hardware.hpp"
#include "train/network_model.hpp"
#include "train/scoring.hpp"

namespace mogat::train {
namespace {

// Sums on a GPU run in no fixed order, and Adam magnifies that. A frozen input is far above it.
constexpr double kTolerance = 0.02;

struct Change {
  Tensor parameters;
  Tensor predictions;
};

// What six steps do. The first and largest is plain even on a device that captures, and the other
// five, each with its own batch, dropout mask and rate, replay it. Validation is replayed once.
Change change_over_steps(const Device& device, const ModelSpec& spec) {
  constexpr int kCount = 48;
  Random random(1);
  std::vector<Molecule> molecules(kCount);
  Sample sample;
  std::vector<std::int32_t> order;
  for (auto& molecule : molecules) {
    molecule = random_molecule(random);
    order.push_back(static_cast<std::int32_t>(order.size()));
    sample.molecules.push_back(&molecule);
    sample.targets.values.push_back(random.uniform(-1, 1));
  }

  const auto network = make_network(spec, spec.space.configure({"width=32", "dropout=0.3"}), 1, 1);
  network->parameters.start_training(device.place);
  const auto start = network->parameters.trained().clone();
  Course course(network->plan, sample.molecules, sample.targets, nullptr);
  // The decay outweighs rounding in the gradients that are zero in exact arithmetic.
  Stepper stepper(*network, device, {.weight_decay = 1e-3});
  Scorer scorer(*network, device, sample.molecules);
  Targets before;
  Targets after;
  scorer.predict(before);
  for (int step = 0; step < 6; ++step) {
    random.shuffle(order);
    const auto batch = std::span(order).first(step == 0 ? kCount : kCount / 2 + step);
    stepper.step(course.lesson(batch, random.bits()), 2e-4 * (step + 1));
  }
  scorer.predict(after);
  return {network->parameters.trained().sub(start).cpu(),
          at::tensor(after.values).sub(at::tensor(before.values))};
}

}  // namespace

double check_replay(const Device& device, const ModelSpec& spec) {
  const ComputeScope scope;
  Device uncaptured = device;
  uncaptured.capture = [](const Work& work) { return work; };
  const auto plain = change_over_steps(uncaptured, spec);
  const auto replayed = change_over_steps(device, spec);
  const auto gap = [&](Tensor Change::* part) {
    return (replayed.*part).sub(plain.*part).norm().div((plain.*part).norm());
  };
  const auto difference = gap(&Change::parameters).max(gap(&Change::predictions)).item<double>();
  if (difference <= kTolerance) return difference;
  throw std::runtime_error("on " + device.place.str() + ", replayed training steps of " +
                           spec.name + " differ from plain ones by " +
                           std::to_string(100 * difference) +
                           "%, so results from it would be wrong: use --device cpu");
}

double check_replay(const std::string& device, const std::vector<ModelSpec>& models) {
  double worst = 0;
  for (const auto& spec : models) {
    try {
      if (spec.network) worst = std::max(worst, check_replay(open_device(device), spec));
    } catch (const c10::Error& error) {
      throw std::runtime_error(device + " cannot train, so use another GPU or --device cpu: " +
                               error.what_without_backtrace());
    }
  }
  return worst;
}

}  // namespace mogat::train
