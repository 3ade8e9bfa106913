#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/rounding.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mogat::kernels::HWY_NAMESPACE {

void round_to_bf16(In x, View<Bf16> rounded) {
  for (std::int64_t r = 0; r < x.rows; ++r) {
    for_columns(x.width, [&](auto at) MOGAT_LANES { at.set(rounded[r], at(x[r])); });
  }
}

}  // namespace mogat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mogat::kernels {

HWY_EXPORT(round_to_bf16);

void round_to_bf16(In x, View<Bf16> rounded) {
  // One long row has one ragged end.
  if (x.stride == x.width && rounded.stride == x.width) x = {x.data, 1, x.rows * x.width};
  HWY_DYNAMIC_DISPATCH(round_to_bf16)(x, rounded);
}

}  // namespace mogat::kernels
#endif
