// Batch normalisation.

MOGAT_INLINE V inverse_deviation(const Norm& norm, auto at) {
  return all(1) / root(at(norm.variance) + all(kNormEpsilon));
}

inline void normalise(Norm norm, const float* shift, Out y) {
  const In x = norm.x;
  add_down(x.rows, x.width, norm.mean,
      MOGAT_KERNEL(std::int64_t r, auto at) { return all(norm.share[r]) * at(x[r]); });
  add_down(x.rows, x.width, norm.variance, MOGAT_KERNEL(std::int64_t r, auto at) {
    const V centred = at(x[r]) - at(norm.mean);
    return all(norm.share[r]) * centred * centred;
  });
  for_runs(x.rows, x.width, MOGAT_KERNEL(std::int64_t first, std::int64_t last, Row& row) {
    row.each([&](auto at) MOGAT_LANES {
      const V mean = at(norm.mean);
      const V factor = inverse_deviation(norm, at) * at(norm.scale);
      for (auto r = first; r < last; ++r) at.set(y[r], (at(x[r]) - mean) * factor + at(shift));
    });
  });
}

inline void normalise_back(Norm norm, In dy, Out dx, float* dscale, float* dshift) {
  const In x = norm.x;
  for_runs(x.rows, x.width, MOGAT_KERNEL(std::int64_t first, std::int64_t last, Row& row) {
    row.each([&](auto at) MOGAT_LANES {
      V plain = all(0);
      V centred = all(0);
      for (auto r = first; r < last; ++r) {
        plain += at(dy[r]);
        centred += at(dy[r]) * (at(x[r]) - at(norm.mean));
      }
      at.scatter(dshift, plain);
      at.scatter(dscale, centred * inverse_deviation(norm, at));
    });
  });
  for_runs(x.rows, x.width, MOGAT_KERNEL(std::int64_t first, std::int64_t last, Row& row) {
    row.each([&](auto at) MOGAT_LANES {
      const V inverse = inverse_deviation(norm, at);
      const V factor = inverse * at(norm.scale);
      const V spread = inverse * at(dscale);
      for (auto r = first; r < last; ++r) {
        const V through_moments = at(dshift) + (at(x[r]) - at(norm.mean)) * spread;
        at.set(dx[r], (at(dy[r]) - all(norm.share[r]) * through_moments) * factor);
      }
    });
  });
}
