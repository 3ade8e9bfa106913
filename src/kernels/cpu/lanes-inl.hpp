// Highway includes this once for each instruction set, hence the guard that toggles.
#if defined(MOGAT_KERNELS_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef MOGAT_KERNELS_LANES_INL
#undef MOGAT_KERNELS_LANES_INL
#else
#define MOGAT_KERNELS_LANES_INL
#endif

#include <hwy/aligned_allocator.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "kernels/kernels.hpp"

#define MOGAT_INLINE HWY_INLINE
#define MOGAT_LANES HWY_ATTR __attribute__((always_inline))
#define MOGAT_KERNEL(...) [=](__VA_ARGS__) MOGAT_LANES
#define MOGAT_UNROLL _Pragma("GCC unroll 11")

// The terms of kernels/rows/all-inl.hpp on a processor: one thread, and a vector of columns.
HWY_BEFORE_NAMESPACE();
namespace mogat::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Unsigned = hn::RebindToUnsigned<Floats>;
using V = hn::Vec<Floats>;
using Words = hn::Vec<Unsigned>;
inline constexpr std::int64_t kLanes = hn::MaxLanes(Floats{});
// Few enough for each to stay a stream for the prefetcher.
inline constexpr std::int64_t kRowsAtOnce = 8;

HWY_INLINE V all(float value) { return hn::Set(Floats{}, value); }
HWY_INLINE V select(hn::Mask<Floats> where, V a, V b) { return hn::IfThenElse(where, a, b); }
HWY_INLINE V greater(V a, V b) { return hn::Max(a, b); }
HWY_INLINE V lesser(V a, V b) { return hn::Min(a, b); }
HWY_INLINE V mul_add(V a, V b, V c) { return hn::MulAdd(a, b, c); }
HWY_INLINE V root(V x) { return hn::Sqrt(x); }
HWY_INLINE V exp(V x) { return hn::Exp(Floats{}, hn::Clamp(x, all(-80), all(80))); }

HWY_INLINE Words all_words(std::uint32_t value) { return hn::Set(Unsigned{}, value); }
HWY_INLINE Words count_from(std::uint32_t first) {
  return hn::Iota(Unsigned{}, 0) + all_words(first);
}
template <int Bits>
HWY_INLINE Words shift_right(Words x) {
  return hn::ShiftRight<Bits>(x);
}
// Of words below 2^24.
HWY_INLINE V to_real(Words x) {
  return hn::ConvertTo(Floats{}, hn::BitCast(hn::RebindToSigned<Floats>{}, x));
}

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
  HWY_INLINE void scatter(float* row, V value) const { set(row, (*this)(row) + value); }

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

class Row {
 public:
  explicit Row(std::int64_t width) : width_(width) {}

  template <class Body>
  HWY_INLINE void each(const Body& body) const {
    for_columns(width_, body);
  }

  HWY_INLINE void gather(const float* row, float weight) { sources_.push_back({row, weight}); }
  // Calls body(columns, weighted sum of the rows gathered).
  template <class Body>
  HWY_INLINE void each_gathered(const Body& body) {
    const std::span<const Source> reads = sources_;
    each([&](auto at) MOGAT_LANES {
      V total = all(0);
      for (const auto& [row, weight] : reads) total = mul_add(all(weight), at(row), total);
      body(at, total);
    });
    sources_.clear();
  }

 private:
  struct Source {
    const float* row;
    float weight;
  };

  std::int64_t width_;
  std::vector<Source> sources_;
};

template <class Body>
HWY_INLINE void for_rows(std::int64_t rows, std::int64_t width, const Body& body) {
  Row row(width);
  for (std::int64_t r = 0; r < rows; ++r) body(r, row);
}

template <class Body>
HWY_INLINE void for_cells(std::int64_t rows, std::int64_t width, const Body& body) {
  for (std::int64_t r = 0; r < rows; ++r) {
    for_columns(width, [&](auto at) MOGAT_LANES { body(r, at); });
  }
}

HWY_INLINE float dot(const float* a, const float* b, std::int64_t width) {
  V total = all(0);
  for_columns(width, [&](auto at) MOGAT_LANES { total += at(a) * at(b); });
  return hn::ReduceSum(Floats{}, total);
}

}  // namespace mogat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
