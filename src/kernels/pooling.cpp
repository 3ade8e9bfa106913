#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pooling.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mogat::kernels::HWY_NAMESPACE {

void maximum(In x, Links links, Out y) {
  for (std::int64_t r = 0; r < y.rows; ++r) {
    const auto first = links.offsets[r];
    const auto last = links.offsets[r + 1];
    for_columns(y.width, [&](auto at) MOGAT_LANES {
      V most = first < last ? at(x[links.index[first]]) : all(0);
      for (auto e = first + 1; e < last; ++e) most = hn::Max(most, at(x[links.index[e]]));
      at.set(y[r], most);
    });
  }
}

// Rows that tie share the gradient.
void maximum_back(In x, Links links, In y, In dy, Out dx) {
  for (std::int64_t r = 0; r < y.rows; ++r) {
    const std::span reads(links.index + links.offsets[r], links.index + links.offsets[r + 1]);
    for_columns(y.width, [&](auto at) MOGAT_LANES {
      const V most = at(y[r]);
      V ties = all(0);
      for (const auto row : reads) ties += hn::IfThenElseZero(at(x[row]) == most, all(1));
      const V each = at(dy[r]) / hn::Max(ties, all(1));
      for (const auto row : reads) at.add(dx[row], hn::IfThenElseZero(at(x[row]) == most, each));
    });
  }
}

constexpr std::int64_t kBins = kBumps.size();
using Bins = std::array<V, kBins>;

// Leaves the height of each bump at x, relative to the highest, which keeps them from all
// underflowing far from the centres. Returns what normalises them.
HWY_INLINE V heights_at(V x, Bins& heights) {
  V highest = all(-HUGE_VALF);
#pragma GCC unroll 11
  for (std::int64_t k = 0; k < kBins; ++k) {
    const V offset = x - all(kBumps[k].centre);
    heights[k] = offset * offset * all(-0.5F / (kBumps[k].width * kBumps[k].width));
    highest = hn::Max(highest, heights[k]);
  }
  V total = all(0);
#pragma GCC unroll 11
  for (auto& height : heights) {
    height = exp(height - highest);
    total += height;
  }
  return all(1) / total;
}

void histogram(In x, Links links, Out y) {
  for (std::int64_t r = 0; r < y.rows; ++r) {
    for_columns(x.width, [&](auto at) MOGAT_LANES {
      Bins totals;
      totals.fill(all(0));
      for (auto e = links.offsets[r]; e < links.offsets[r + 1]; ++e) {
        Bins heights;
        const V weight = heights_at(at(x[links.index[e]]), heights) * all(links.weight[e]);
#pragma GCC unroll 11
        for (std::int64_t k = 0; k < kBins; ++k) totals[k] += weight * heights[k];
      }
      for (std::int64_t k = 0; k < kBins; ++k) at.set(y[r] + k * x.width, totals[k]);
    });
  }
}

// The gradient of a softmax is the covariance, under it, of dy and the slopes of its scores.
void histogram_back(In x, Links links, In dy, Out dx) {
  for (std::int64_t r = 0; r < dy.rows; ++r) {
    for (auto e = links.offsets[r]; e < links.offsets[r + 1]; ++e) {
      for_columns(x.width, [&](auto at) MOGAT_LANES {
        const V value = at(x[links.index[e]]);
        Bins heights;
        const V norm = heights_at(value, heights);
        V gradients = all(0);
        V slopes = all(0);
        V products = all(0);
#pragma GCC unroll 11
        for (std::int64_t k = 0; k < kBins; ++k) {
          const auto [centre, width] = kBumps[k];
          const V slope = (all(centre) - value) * all(1 / (width * width));
          const V gradient = heights[k] * at(dy[r] + k * x.width);
          gradients += gradient;
          slopes += heights[k] * slope;
          products += gradient * slope;
        }
        const V covariance = (products - gradients * slopes * norm) * norm;
        at.add(dx[links.index[e]], covariance * all(links.weight[e]));
      });
    }
  }
}

}  // namespace mogat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mogat::kernels {

HWY_EXPORT(maximum);
HWY_EXPORT(maximum_back);
HWY_EXPORT(histogram);
HWY_EXPORT(histogram_back);

void maximum(In x, Links links, Out y) { HWY_DYNAMIC_DISPATCH(maximum)(x, links, y); }
void maximum_back(In x, Links links, In y, In dy, Out dx) {
  HWY_DYNAMIC_DISPATCH(maximum_back)(x, links, y, dy, dx);
}
void histogram(In x, Links links, Out y) { HWY_DYNAMIC_DISPATCH(histogram)(x, links, y); }
void histogram_back(In x, Links links, In dy, Out dx) {
  HWY_DYNAMIC_DISPATCH(histogram_back)(x, links, dy, dx);
}

}  // namespace mogat::kernels
#endif
