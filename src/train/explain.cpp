#include "train/explain.hpp"

#include <ATen/ops/arange.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "graph/symmetry.hpp"
#include "ops/tape.hpp"
#include "train/device.hpp"
#include "train/scoring.hpp"

namespace mogat::train {
namespace {

using at::Tensor;

std::vector<double> to_vector(const Tensor& x) {
  const auto values = x.to(at::kDouble).contiguous();
  return {values.data_ptr<double>(), values.data_ptr<double>() + values.numel()};
}

// Copies of a molecule with its atoms' features scaled, one copy for each scale. Each atom has a
// row of its own, so that it can be given its own share.
nn::Batch faded(const Plan& plan, const Molecule& molecule, const Tensor& scales) {
  nn::Batch batch(plan, wire(plan, Molecules(scales.size(0), &molecule), Sharing::none));
  const auto features = batch.features(kAtomTypes).view({scales.size(0), -1, kAtomFeatures});
  batch.replace_features(kAtomTypes, features.mul(scales.view({-1, 1, 1})).flatten(0, 1));
  return batch;
}

// Each atom's slope along the path from features of zero, summed over these places on it.
Tensor sum_slopes(const nn::Network& network, const Molecule& molecule, int target,
                  const Tensor& places) {
  constexpr int kMostAtOnce = 256;
  const auto at_once = std::ssize(chunks(Molecules(kMostAtOnce, &molecule)).front()) / 4 + 1;
  auto total = places.new_zeros({std::ssize(molecule.atoms)}, at::kDouble);
  for (const auto& scales : places.split(at_once)) {
    const auto batch = faded(network.plan, molecule, scales);
    const auto& features = batch.features(kAtomTypes);
    features.requires_grad_();
    ops::backpropagate(network.forward(batch).predicted.select(1, target).sum());
    const auto by_atom = features.grad().mul(features.detach()).sum(1).view({scales.size(0), -1});
    total.add_(by_atom.div(scales.unsqueeze(1)).sum(0));
  }
  return total;
}

// Integrated gradients (Sundararajan et al. 2017), by the midpoint rule. They sum to `difference`
// only in the limit. The steps triple, which keeps the old midpoints, until the miss is small
// beside the contributions, and the atoms then share it. So the sum also holds where they nearly
// cancel, and in an average of models.
std::vector<double> contributions(const nn::Network& network, const Molecule& molecule, int target,
                                  double difference) {
  constexpr int kFewestSteps = 16;
  constexpr int kEnoughSteps = 10'000;
  constexpr double kRounding = 1e-5;  // of a standardised prediction
  const auto midpoints = [](int steps) {
    return at::arange(steps, at::kFloat).add(0.5).div(steps);
  };
  auto total = sum_slopes(network, molecule, target, midpoints(kFewestSteps));
  for (int steps = kFewestSteps;; steps *= 3) {
    const auto found = total.div(steps);
    const auto sizes = found.abs().add(1e-12);
    const auto size = sizes.sum().item<double>();
    const double miss = difference - found.sum().item<double>();
    if (std::abs(miss) <= 0.005 * size + kRounding) return to_vector(found.add(sizes, miss / size));
    if (steps >= kEnoughSteps) return to_vector(found);
    const auto outer = midpoints(3 * steps).view({steps, 3}).slice(1, 0, 3, 2);
    total.add_(sum_slopes(network, molecule, target, outer.flatten()));
  }
}

void average_like_atoms(const std::vector<std::int32_t>& classes, std::vector<double>& values) {
  std::map<int, std::pair<double, int>> sums;
  for (std::size_t v = 0; v < values.size(); ++v) {
    sums[classes[v]].first += values[v];
    ++sums[classes[v]].second;
  }
  for (std::size_t v = 0; v < values.size(); ++v) {
    values[v] = sums[classes[v]].first / sums[classes[v]].second;
  }
}

Explanation explain_in_order(const nn::Network& network, const Molecule& molecule, int target) {
  ops::Pass pass(Device().backend(Precision::fp32));
  // Molecule 0 is the baseline, and molecule 1 is whole.
  const auto ends = network.forward(faded(network.plan, molecule, at::arange(2, at::kFloat)));
  const auto values = to_vector(ends.predicted.select(1, target));
  Explanation explanation{.predicted = values[1], .baseline = values[0]};

  if (!ends.attention.empty()) {
    std::vector<double> weights = {1};
    if (ends.order_weights.defined()) {
      weights = explanation.order_weights = to_vector(ends.order_weights[1]);
    }
    auto importance = ends.attention[0].mul(weights[0]);
    for (std::size_t k = 1; k < weights.size(); ++k) importance.add_(ends.attention[k], weights[k]);
    explanation.attention = to_vector(importance.view({2, -1})[1]);
  }

  explanation.contributions =
      contributions(network, molecule, target, explanation.predicted - explanation.baseline);
  return explanation;
}

}  // namespace

// Rounding decides which of the atoms that tie gets a maximum's gradient. Sorting makes that the
// same atom in every spelling, and averaging shares it among like atoms.
Explanation explain(const nn::Network& network, const Molecule& molecule, int target) {
  const auto classes = symmetry_classes(molecule);
  const auto sorted = sort_atoms(molecule, classes);
  auto explanation = explain_in_order(network, sorted.molecule, target);
  for (auto* scores : {&explanation.attention, &explanation.contributions}) {
    const auto in_order = *scores;
    for (std::size_t v = 0; v < in_order.size(); ++v) (*scores)[v] = in_order[sorted.places[v]];
  }
  average_like_atoms(classes, explanation.contributions);
  return explanation;
}

}  // namespace mogat::train
