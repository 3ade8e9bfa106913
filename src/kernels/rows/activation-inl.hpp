// Activations and dropout.

MOGAT_INLINE V sigmoid(V x) { return all(1) / (all(1) + exp(all(0) - x)); }
MOGAT_INLINE V tanh(V x) { return all(2) * sigmoid(x + x) - all(1); }

// Derivatives, in terms of the function's value.
MOGAT_INLINE V sigmoid_slope(V y) { return y - y * y; }
MOGAT_INLINE V tanh_slope(V y) { return all(1) - y * y; }

MOGAT_INLINE V activate(Activation activation, V x) {
  switch (activation) {
    case Activation::none:
      break;
    case Activation::relu:
      return select(x < all(0), all(0), x);
    case Activation::leaky_relu:
      return select(x > all(0), x, x * all(kLeakySlope));
    case Activation::elu:
      return select(x > all(0), x, exp(x) - all(1));
    case Activation::tanh:
      return tanh(x);
    case Activation::sigmoid:
      return sigmoid(x);
  }
  return x;
}

MOGAT_INLINE V slope(Activation activation, V y) {
  switch (activation) {
    case Activation::none:
      break;
    case Activation::relu:
      return select(y > all(0), all(1), all(0));
    case Activation::leaky_relu:
      return select(y > all(0), all(1), all(kLeakySlope));
    case Activation::elu:
      return lesser(y + all(1), all(1));
    case Activation::tanh:
      return tanh_slope(y);
    case Activation::sigmoid:
      return sigmoid_slope(y);
  }
  return all(1);
}

class Dropout {
 public:
  explicit Dropout(Finish finish)
      : key_(finish.key),
        site_(finish.site),
        threshold_(static_cast<float>(dropout_threshold(finish.dropout))),
        scale_(1 / (1 - finish.dropout)) {}

  // What `operator()` needs for a row, given the position of its first cell in the whole matrix.
  MOGAT_INLINE std::uint32_t counter(std::int64_t position) const {
    return threshold_ == 0 ? 0 : *key_ + site_ + static_cast<std::uint32_t>(position);
  }

  MOGAT_INLINE V operator()(V value, std::uint32_t row_counter, std::int64_t column) const {
    if (threshold_ == 0) return value;
    constexpr auto kMultipliers = kDropoutMultipliers;
    auto x = count_from(row_counter + static_cast<std::uint32_t>(column));
    MOGAT_UNROLL
    for (const auto multiplier : kMultipliers) {
      x = (x ^ shift_right<kDropoutShift>(x)) * all_words(multiplier);
    }
    return select(to_real(shift_right<8>(x)) < all(threshold_), all(0), value * all(scale_));
  }

 private:
  const std::int32_t* key_;
  std::uint32_t site_;
  float threshold_;
  float scale_;
};
