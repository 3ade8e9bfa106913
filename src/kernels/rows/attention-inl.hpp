// Scores, and their softmax over the entries of each row.

inline void link_dots(In own, In theirs, Links links, float* dots) {
  for (std::int64_t e = 0; e < links.entries; ++e) {
    dots[e] = dot(own[links.owner[e]], theirs[links.index[e]], own.width);
  }
}

MOGAT_INLINE float leak(float sum) { return sum > 0 ? 1 : kLeakySlope; }

// An atom has two or three neighbours, which is too few for a vector.
inline void softmax(Scores<const float> scores, Links links, float* weights) {
  for (std::int64_t r = 0; r < links.rows; ++r) {
    const auto first = links.offsets[r];
    const auto last = links.offsets[r + 1];
    float highest = -HUGE_VALF;
    for (auto e = first; e < last; ++e) {
      if (scores.own != nullptr) {
        const float sum = scores.own[r] + scores.theirs[links.index[e]];
        weights[e] = sum * leak(sum);
      }
      highest = std::max(highest, weights[e]);
    }
    float total = 0;
    for (auto e = first; e < last; ++e) {
      weights[e] = links.weight[e] * std::exp(weights[e] - highest);
      total += weights[e];
    }
    for (auto e = first; e < last; ++e) weights[e] /= total;
  }
}

inline void softmax_back(Scores<const float> scores, Links links, const float* weights,
                         float* dweights, Scores<float> d) {
  for (std::int64_t r = 0; r < links.rows; ++r) {
    const auto first = links.offsets[r];
    const auto last = links.offsets[r + 1];
    float mean = 0;
    for (auto e = first; e < last; ++e) mean += weights[e] * dweights[e];
    for (auto e = first; e < last; ++e) {
      dweights[e] = weights[e] * (dweights[e] - mean);
      if (scores.own == nullptr) continue;
      const auto read = links.index[e];
      const float dsum = dweights[e] * leak(scores.own[r] + scores.theirs[read]);
      d.own[r] += dsum;
      d.theirs[read] += dsum;
    }
  }
}
