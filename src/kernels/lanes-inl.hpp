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
  std::int64_t first;
  std::size_t count;

  HWY_INLINE V operator()(const float* row) const {
    return Whole ? hn::LoadU(Floats{}, row + first) : hn::LoadN(Floats{}, row + first, count);
  }
  template <class Vector, class T>
  HWY_INLINE void set(T* row, Vector value) const {
    if constexpr (Whole) {
      hn::StoreU(value, hn::DFromV<Vector>{}, row + first);
    } else {
      hn::StoreN(value, hn::DFromV<Vector>{}, row + first, count);
    }
  }
  HWY_INLINE void add(float* row, V value) const { set(row, (*this)(row) + value); }
};

template <class Body>
HWY_INLINE void for_columns(std::int64_t width, const Body& body) {
  std::int64_t first = 0;
  for (; first + kLanes <= width; first += kLanes) body(Columns<true>{first, kLanes});
  if (first < width) body(Columns<false>{first, static_cast<std::size_t>(width - first)});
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
