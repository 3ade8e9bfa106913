// The maximum and Weave's histogram, over the rows that each row reads.

inline void maximum(In x, Links links, Out y) {
  for_cells(y.rows, y.width, MOGAT_KERNEL(std::int64_t r, auto at) {
    const auto first = links.offsets[r];
    const auto last = links.offsets[r + 1];
    V most = first < last ? at(x[links.index[first]]) : all(0);
    for (auto e = first + 1; e < last; ++e) most = greater(most, at(x[links.index[e]]));
    at.set(y[r], most);
  });
}

// Rows that tie share the gradient.
inline void maximum_back(In x, Links links, In y, In dy, Out dx) {
  for_cells(y.rows, y.width, MOGAT_KERNEL(std::int64_t r, auto at) {
    const std::span reads(links.index + links.offsets[r], links.index + links.offsets[r + 1]);
    const V most = at(y[r]);
    V ties = all(0);
    for (const auto read : reads) ties += select(at(x[read]) == most, all(1), all(0));
    const V each = at(dy[r]) / greater(ties, all(1));
    for (const auto read : reads) at.scatter(dx[read], select(at(x[read]) == most, each, all(0)));
  });
}

inline constexpr std::int64_t kBins = kBumps.size();
using Bins = std::array<V, kBins>;

// Leaves the height of each bump at x, relative to the highest, which keeps them from all
// underflowing far from the centres. Returns what normalises them.
MOGAT_INLINE V heights_at(V x, Bins& heights) {
  constexpr auto kShapes = kBumps;
  V highest = all(-HUGE_VALF);
  MOGAT_UNROLL
  for (std::int64_t k = 0; k < kBins; ++k) {
    const V offset = x - all(kShapes[k].centre);
    heights[k] = offset * offset * all(-0.5F / (kShapes[k].width * kShapes[k].width));
    highest = greater(highest, heights[k]);
  }
  V total = all(0);
  MOGAT_UNROLL
  for (auto& height : heights) {
    height = exp(height - highest);
    total += height;
  }
  return all(1) / total;
}

inline void histogram(In x, Links links, Out y) {
  for_cells(y.rows, x.width, MOGAT_KERNEL(std::int64_t r, auto at) {
    Bins totals;
    totals.fill(all(0));
    for (auto e = links.offsets[r]; e < links.offsets[r + 1]; ++e) {
      Bins heights;
      const V weight = heights_at(at(x[links.index[e]]), heights) * all(links.weight[e]);
      MOGAT_UNROLL
      for (std::int64_t k = 0; k < kBins; ++k) totals[k] += weight * heights[k];
    }
    MOGAT_UNROLL
    for (std::int64_t k = 0; k < kBins; ++k) at.set(y[r] + k * x.width, totals[k]);
  });
}

// The gradient of a softmax is the covariance, under it, of dy and the slopes of its scores.
inline void histogram_back(In x, Links links, In dy, Out dx) {
  for_cells(links.entries, x.width, MOGAT_KERNEL(std::int64_t e, auto at) {
    if (e >= links.offsets[links.rows]) return;  // padding
    constexpr auto kShapes = kBumps;
    const V value = at(x[links.index[e]]);
    Bins heights;
    const V norm = heights_at(value, heights);
    V gradients = all(0);
    V slopes = all(0);
    V products = all(0);
    MOGAT_UNROLL
    for (std::int64_t k = 0; k < kBins; ++k) {
      const V rise =
          (all(kShapes[k].centre) - value) * all(1 / (kShapes[k].width * kShapes[k].width));
      const V gradient = heights[k] * at(dy[links.owner[e]] + k * x.width);
      gradients += gradient;
      slopes += heights[k] * rise;
      products += gradient * rise;
    }
    const V covariance = (products - gradients * slopes * norm) * norm;
    at.scatter(dx[links.index[e]], covariance * all(links.weight[e]));
  });
}
