// Highway includes this once for each instruction set, hence the guard that toggles.
#if defined(MOGAT_KERNELS_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MOGAT_KERNELS_LANES_INL
#undef MOGAT_KERNELS_LANES_INL
#else
#define MOGAT_KERNELS_LANES_INL
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "kernels/kernels.hpp"

// On a lambda that a loop calls for each vector.
#undef MOGAT_LANES
#define MOGAT_LANES HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace mogat::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using V = hn::Vec<Floats>;
inline constexpr std::int64_t kLanes = hn::MaxLanes(Floats{});

HWY_INLINE V all(float value) { return hn::Set(Floats{}, value); }

// A vector's worth of columns, which reads and writes them in whichever row it is given.
template <bool Whole>
struct Columns {
  using Halves = hn::Rebind<hwy::bfloat16_t, Floats>;
  using Bits = hn::Rebind<Bf16, Floats>;

  std::int64_t first;
  std::size_t count;

  HWY_INLINE V operator()(const float* row) const { return load(Floats{}, row); }
  HWY_INLINE V operator()(const Bf16* row) const {
    return hn::PromoteTo(Floats{}, hn::BitCast(Halves{}, load(Bits{}, row)));
  }
  HWY_INLINE void set(float* row, V value) const { store(Floats{}, row, value); }
  HWY_INLINE void set(Bf16* row, V value) const {
    store(Bits{}, row, hn::BitCast(Bits{}, hn::DemoteTo(Halves{}, value)));
  }
  HWY_INLINE void add(float* row, V value) const { set(row, (*this)(row) + value); }

  template <class D>
  HWY_INLINE hn::Vec<D> load(D d, const hn::TFromD<D>* row) const {
    return Whole ? hn::LoadU(d, row + first) : hn::LoadN(d, row + first, count);
  }
  template <class D>
  HWY_INLINE void store(D d, hn::TFromD<D>* row, hn::Vec<D> value) const {
    Whole ? hn::StoreU(value, d, row + first) : hn::StoreN(value, d, row + first, count);
  }
};

template <class Body>
HWY_INLINE void for_columns(std::int64_t width, const Body& body) {
  std::int64_t first = 0;
  for (; first + kLanes <= width; first += kLanes) body(Columns<true>{first, kLanes});
  if (first < width) body(Columns<false>{first, static_cast<std::size_t>(width - first)});
}

HWY_INLINE float dot(const float* a, const float* b, std::int64_t width) {
  V total = all(0);
  for_columns(width, [&](auto at) MOGAT_LANES { total += at(a) * at(b); });
  return hn::ReduceSum(Floats{}, total);
}

HWY_INLINE V exp(V x) { return hn::Exp(Floats{}, hn::Clamp(x, all(-80), all(80))); }
HWY_INLINE V sigmoid(V x) { return all(1) / (all(1) + exp(hn::Neg(x))); }
HWY_INLINE V tanh(V x) { return all(2) * sigmoid(x + x) - all(1); }

// Derivatives, in terms of the function's value.
HWY_INLINE V sigmoid_slope(V y) { return y - y * y; }
HWY_INLINE V tanh_slope(V y) { return all(1) - y * y; }

}  // namespace mogat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
