#include <algorithm>
#include <cmath>

#include "kernels/kernels.hpp"

// An atom has two or three neighbours, which is too few for a vector.
namespace mogat::kernels {

void softmax(Links links, std::int64_t rows, float* scores) {
  for (std::int64_t r = 0; r < rows; ++r) {
    const auto first = links.offsets[r];
    const auto last = links.offsets[r + 1];
    float highest = -HUGE_VALF;
    for (auto e = first; e < last; ++e) highest = std::max(highest, scores[e]);
    float total = 0;
    for (auto e = first; e < last; ++e) {
      scores[e] = links.weight[e] * std::exp(scores[e] - highest);
      total += scores[e];
    }
    for (auto e = first; e < last; ++e) scores[e] /= total;
  }
}

void softmax_back(Links links, std::int64_t rows, const float* weights, float* dweights) {
  for (std::int64_t r = 0; r < rows; ++r) {
    const auto first = links.offsets[r];
    const auto last = links.offsets[r + 1];
    float mean = 0;
    for (auto e = first; e < last; ++e) mean += weights[e] * dweights[e];
    for (auto e = first; e < last; ++e) dweights[e] = weights[e] * (dweights[e] - mean);
  }
}

}  // namespace mogat::kernels
