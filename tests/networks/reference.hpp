#pragma once

#include <map>
#include <string>

#include "core/hyperparameters.hpp"
#include "graph/molecule.hpp"
#include "nn/parameters.hpp"

// Each network in float64, atom by atom as its paper writes it, with no sharing or rearranging.
namespace mogat::reference {

using Weights = std::map<std::string, at::Tensor>;

// Copies in float64 that require gradients.
Weights weights_of(const nn::Parameters& parameters);

struct Result {
  at::Tensor predicted;  // [molecules, targets]
  double multiply_adds = 0;
  std::vector<double> attention;  // on the atoms of the last molecule
};
// Without dropout. In training, batch normalisation uses the statistics of these molecules.
Result run(const std::string& model, const Config& config, const Weights& weights,
           const Molecules& molecules, bool training);

}  // namespace mogat::reference
