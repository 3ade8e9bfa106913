// Adam's step.

inline void adam(Adam step) {
  for_rows(1, step.count, MOGAT_KERNEL(std::int64_t, Row& row) {
    const V rate = all(step.rates[0]);
    const V correction = all(step.rates[1]);
    row.each([&](auto at) MOGAT_LANES {
      const V value = at(step.values);
      const V gradient = at(step.gradient) + all(step.decay) * value;
      const V first = all(kAdamBeta1) * at(step.first) + all(1 - kAdamBeta1) * gradient;
      const V second =
          all(kAdamBeta2) * at(step.second) + all(1 - kAdamBeta2) * gradient * gradient;
      at.set(step.values, value - rate * first / (root(second * correction) + all(kAdamEpsilon)));
      at.set(step.first, first);
      at.set(step.second, second);
      at.set(step.gradient, all(0));
    });
  });
}
