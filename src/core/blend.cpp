#include "core/blend.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mogat {
namespace {

// The ridge, in mean squared errors of the best model: a weight is expected within about
// 1 / sqrt(kRidge) of its prior. It is strong, because the same rows also stopped and chose the
// fits.
constexpr double kRidge = 160;
constexpr int kSweeps = 2000;

using Matrix = std::vector<std::vector<double>>;

// A, such that w' A w is the squared error plus ridge * |w - prior|², and a constant, for any
// weights w that sum to 1.
Matrix penalised_products(std::span<const std::vector<double>> errors,
                          std::span<const double> prior) {
  const auto known = [](double error) { return !std::isnan(error); };
  Matrix products(errors.size());
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    for (const auto& other : errors) {
      products[i].push_back(
          std::inner_product(other.begin(), other.end(), errors[i].begin(), 0.0, std::plus(),
                             [&](double a, double b) { return known(a) ? a * b : 0; }));
    }
    least = std::min(least, products[i][i]);
  }
  const auto rows = std::max<double>(std::ranges::count_if(errors[0], known), 1);
  // The addend is for a model without any error.
  const double ridge = kRidge * least / rows + 1e-200;
  for (std::size_t i = 0; i < errors.size(); ++i) {
    for (std::size_t j = 0; j < errors.size(); ++j) {
      products[i][j] += ridge * ((i == j ? 3 : 2) - prior[i] - prior[j]);
    }
  }
  return products;
}

}  // namespace

// The v >= 0 that minimises v' A v - 2 sum(v) is a multiple of the best weights, and coordinate
// descent finds it.
std::vector<double> blend_weights(std::span<const std::vector<double>> errors,
                                  std::span<const double> prior) {
  const auto products = penalised_products(errors, prior);
  std::vector<double> weights(errors.size());
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const double slope =
          std::inner_product(weights.begin(), weights.end(), products[i].begin(), -1.0);
      weights[i] = std::max(0.0, weights[i] - slope / products[i][i]);
    }
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

}  // namespace mogat
