#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sums.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mogat::kernels::HWY_NAMESPACE {

HWY_INLINE V activate(Activation activation, V x) {
  switch (activation) {
    case Activation::none:
      break;
    case Activation::relu:
      return hn::IfThenZeroElse(x < all(0), x);
    case Activation::leaky_relu:
      return hn::IfThenElse(x > all(0), x, x * all(kLeakySlope));
    case Activation::elu:
      return hn::IfThenElse(x > all(0), x, exp(x) - all(1));
    case Activation::tanh:
      return tanh(x);
    case Activation::sigmoid:
      return sigmoid(x);
  }
  return x;
}

HWY_INLINE V slope(Activation activation, V y) {
  switch (activation) {
    case Activation::none:
      break;
    case Activation::relu:
      return hn::IfThenElseZero(y > all(0), all(1));
    case Activation::leaky_relu:
      return hn::IfThenElse(y > all(0), all(1), all(kLeakySlope));
    case Activation::elu:
      return hn::Min(y + all(1), all(1));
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
        threshold_(dropout_threshold(finish.dropout)),
        scale_(1 / (1 - finish.dropout)) {}

  // `position` is that of the first lane in the whole matrix.
  HWY_INLINE V operator()(V value, std::int64_t position) const {
    if (threshold_ == 0) return value;
    const hn::RebindToUnsigned<Floats> words;
    const hn::RebindToSigned<Floats> numbers;
    auto x = hn::Iota(words, 0) + hn::Set(words, key_ + static_cast<std::uint32_t>(position));
#pragma GCC unroll 3
    for (const auto multiplier : kDropoutMultipliers) {
      x = (x ^ hn::ShiftRight<kDropoutShift>(x)) * hn::Set(words, multiplier);
    }
    const auto dropped = hn::BitCast(numbers, hn::ShiftRight<8>(x)) < hn::Set(numbers, threshold_);
    return hn::IfThenZeroElse(hn::RebindMask(Floats{}, dropped), value * all(scale_));
  }

 private:
  std::uint32_t key_;
  std::int32_t threshold_;
  float scale_;
};

void sum(std::span<const Term> terms, Finish finish, Out y) {
  struct Source {
    const float* row;
    float weight;
  };
  const Dropout dropout(finish);
  std::vector<Source> sources;
  for (std::int64_t r = 0; r < y.rows; ++r) {
    sources.clear();
    for (const auto& [rows, links] : terms) {
      if (links.offsets == nullptr) {
        sources.push_back({rows[r], 1});
        continue;
      }
      for (auto e = links.offsets[r]; e < links.offsets[r + 1]; ++e) {
        sources.push_back({rows[links.index[e]], links.weight[e]});
      }
    }
    const std::span<const Source> reads = sources;
    for_columns(y.width, [&](auto at) MOGAT_LANES {
      V total = all(0);
      for (const auto& [row, weight] : reads) total = hn::MulAdd(all(weight), at(row), total);
      at.set(y[r], dropout(activate(finish.activation, total), r * y.width + at.first));
    });
  }
}

void finish_back(In y, In dy, Finish finish, Out dsum, bool add) {
  const Dropout dropout(finish);
  const V kept = all(1 - finish.dropout);
  for (std::int64_t r = 0; r < y.rows; ++r) {
    for_columns(y.width, [&](auto at) MOGAT_LANES {
      const V gradient = at(dy[r]) * slope(finish.activation, at(y[r]) * kept);
      at.set(dsum[r], dropout(gradient, r * y.width + at.first) + (add ? at(dsum[r]) : all(0)));
    });
  }
}

void scatter_add(In from, Links links, Out to) {
  for (std::int64_t r = 0; r < from.rows; ++r) {
    for (auto e = links.offsets[r]; e < links.offsets[r + 1]; ++e) {
      float* const row = to[links.index[e]];
      const V weight = all(links.weight[e]);
      for_columns(from.width, [&](auto at) MOGAT_LANES { at.add(row, weight * at(from[r])); });
    }
  }
}

template <class T>
HWY_INLINE void add_columns(View<T> x, float* sums) {
  // A few rows at a time: each stays a stream for the prefetcher, and the sum is stored seldom.
  constexpr std::int64_t kBlock = 8;
  for (std::int64_t first = 0; first < x.rows; first += kBlock) {
    const auto last = std::min(first + kBlock, x.rows);
    for_columns(x.width, [&](auto at) MOGAT_LANES {
      V total = all(0);
      for (auto r = first; r < last; ++r) total += at(x[r]);
      at.add(sums, total);
    });
  }
}

void add_column_sums(const Operand& x, float* sums) {
  x.rounded() ? add_columns(x.view<Bf16>(), sums) : add_columns(x.view<float>(), sums);
}

void link_dots(In own, In theirs, Links links, float* dots) {
  for (std::int64_t r = 0; r < own.rows; ++r) {
    for (auto e = links.offsets[r]; e < links.offsets[r + 1]; ++e) {
      dots[e] = dot(own[r], theirs[links.index[e]], own.width);
    }
  }
}

std::int64_t target() { return HWY_TARGET; }

}  // namespace mogat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mogat::kernels {

HWY_EXPORT(sum);
HWY_EXPORT(finish_back);
HWY_EXPORT(scatter_add);
HWY_EXPORT(add_column_sums);
HWY_EXPORT(link_dots);
HWY_EXPORT(target);

void sum(std::span<const Term> terms, Finish finish, Out y) {
  HWY_DYNAMIC_DISPATCH(sum)(terms, finish, y);
}
void finish_back(In y, In dy, Finish finish, Out dsum, bool add) {
  HWY_DYNAMIC_DISPATCH(finish_back)(y, dy, finish, dsum, add);
}
void scatter_add(In from, Links links, Out to) {
  HWY_DYNAMIC_DISPATCH(scatter_add)(from, links, to);
}
void add_column_sums(const Operand& x, float* sums) {
  HWY_DYNAMIC_DISPATCH(add_column_sums)(x, sums);
}
void link_dots(In own, In theirs, Links links, float* dots) {
  HWY_DYNAMIC_DISPATCH(link_dots)(own, theirs, links, dots);
}
std::string instruction_set() { return hwy::TargetName(HWY_DYNAMIC_DISPATCH(target)()); }

}  // namespace mogat::kernels
#endif
