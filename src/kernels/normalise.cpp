#include <algorithm>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/normalise.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mogat::kernels::HWY_NAMESPACE {

// Calls body(row, columns) over a whole matrix, in the order of its memory.
template <class Body>
HWY_INLINE void for_cells(In x, const Body& body) {
  for (std::int64_t r = 0; r < x.rows; ++r) {
    for_columns(x.width, [&](auto at) MOGAT_LANES { body(r, at); });
  }
}

HWY_INLINE std::vector<float> inverse_deviations(const Norm& norm) {
  std::vector<float> result(norm.x.width);
  for_columns(norm.x.width, [&](auto at) MOGAT_LANES {
    at.set(result.data(), all(1) / hn::Sqrt(at(norm.variance) + all(kNormEpsilon)));
  });
  return result;
}

void normalise(Norm norm, const float* shift, Out y) {
  const In x = norm.x;
  std::fill_n(norm.mean, x.width, 0.0F);
  std::fill_n(norm.variance, x.width, 0.0F);
  for_cells(x,
            [&](auto r, auto at) MOGAT_LANES { at.add(norm.mean, all(norm.share[r]) * at(x[r])); });
  for_cells(x, [&](auto r, auto at) MOGAT_LANES {
    const V centred = at(x[r]) - at(norm.mean);
    at.add(norm.variance, all(norm.share[r]) * centred * centred);
  });
  const auto inverses = inverse_deviations(norm);
  const float* const inverse = inverses.data();
  for_cells(x, [&](auto r, auto at) MOGAT_LANES {
    at.set(y[r], (at(x[r]) - at(norm.mean)) * at(inverse) * at(norm.scale) + at(shift));
  });
}

void normalise_back(Norm norm, In dy, Out dx, float* dscale, float* dshift) {
  const In x = norm.x;
  const auto inverses = inverse_deviations(norm);
  const float* const inverse = inverses.data();
  std::vector<float> sums(2 * x.width);
  float* const plain = sums.data();
  float* const scaled = plain + x.width;
  const auto standard = [&](auto r, auto at)
                            MOGAT_LANES { return (at(x[r]) - at(norm.mean)) * at(inverse); };
  for_cells(x, [&](auto r, auto at) MOGAT_LANES {
    at.add(plain, at(dy[r]));
    at.add(scaled, at(dy[r]) * standard(r, at));
  });
  for_cells(x, [&](auto r, auto at) MOGAT_LANES {
    const V through_moments = all(norm.share[r]) * (at(plain) + standard(r, at) * at(scaled));
    at.set(dx[r], (at(dy[r]) - through_moments) * at(norm.scale) * at(inverse));
  });
  for_columns(x.width, [&](auto at) MOGAT_LANES {
    at.add(dshift, at(plain));
    at.add(dscale, at(scaled));
  });
}

}  // namespace mogat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mogat::kernels {

HWY_EXPORT(normalise);
HWY_EXPORT(normalise_back);

void normalise(const Norm& norm, const float* shift, Out y) {
  HWY_DYNAMIC_DISPATCH(normalise)(norm, shift, y);
}
void normalise_back(const Norm& norm, In dy, Out dx, float* dscale, float* dshift) {
  HWY_DYNAMIC_DISPATCH(normalise_back)(norm, dy, dx, dscale, dshift);
}

}  // namespace mogat::kernels
#endif
