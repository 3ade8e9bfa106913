// Scores, and their softmax over the entries of each row.

inline void link_dots(In own, In theirs, Links links, float* dots) {
  for_teams(links.entries, MOGAT_KERNEL(std::int64_t e, Team team) {
    const float dot = team.dot(own[links.owner[e]], theirs[links.index[e]], own.width);
    if (team.leads()) dots[e] = dot;
  });
}

MOGAT_INLINE float leak(float sum) { return sum > 0 ? 1 : kLeakySlope; }

inline void softmax(Scores<const float> scores, Links links, float* weights) {
  for_teams(links.rows, MOGAT_KERNEL(std::int64_t r, Team team) {
    const auto first = links.offsets[r] + team.member();
    const auto last = links.offsets[r + 1];
    float highest = -HUGE_VALF;
    for (auto e = first; e < last; e += Team::kSize) {
      if (scores.own != nullptr) {
        const float sum = scores.own[r] + scores.theirs[links.index[e]];
        weights[e] = sum * leak(sum);
      }
      highest = std::max(highest, weights[e]);
    }
    highest = team.highest(highest);
    float total = 0;
    for (auto e = first; e < last; e += Team::kSize) {
      weights[e] = links.weight[e] * std::exp(weights[e] - highest);
      total += weights[e];
    }
    total = team.total(total);
    for (auto e = first; e < last; e += Team::kSize) weights[e] /= total;
  });
}

inline void softmax_back(Scores<const float> scores, Links links, const float* weights,
                         float* dweights, Scores<float> d) {
  for_teams(links.rows, MOGAT_KERNEL(std::int64_t r, Team team) {
    const auto first = links.offsets[r] + team.member();
    const auto last = links.offsets[r + 1];
    float mean = 0;
    for (auto e = first; e < last; e += Team::kSize) mean += weights[e] * dweights[e];
    mean = team.total(mean);
    for (auto e = first; e < last; e += Team::kSize) {
      dweights[e] = weights[e] * (dweights[e] - mean);
      if (scores.own == nullptr) continue;
      const auto read = links.index[e];
      const float dsum = dweights[e] * leak(scores.own[r] + scores.theirs[read]);
      scatter(d.own + r, dsum);
      scatter(d.theirs + read, dsum);
    }
  });
}
