#include "kernels/cpu/kernels.hpp"

#include "kernels/cpu/product.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/kernels.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mogat::kernels::HWY_NAMESPACE {

#include "kernels/rows/all-inl.hpp"

#include "kernels/cpu/int16_product-inl.hpp"

void round_to_bf16(In x, View<Bf16> rounded) {
  // One long row has one ragged end.
  if (x.stride == x.width && rounded.stride == x.width) x = {x.data, 1, x.rows * x.width};
  for_cells(x.rows, x.width, MOGAT_KERNEL(std::int64_t r, auto at) { at.set(rounded[r], at(x[r])); });
}

void fill(Kernels& table) {
  table = row_kernels();
  table.multiply = cpu::multiply;
  table.multiply_in_int16 = multiply_in_int16;
  table.round_to_bf16 = round_to_bf16;
}

std::int64_t target() { return HWY_TARGET; }

}  // namespace mogat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mogat::kernels {

HWY_EXPORT(fill);
HWY_EXPORT(target);

const Kernels& cpu::kernels() {
  static const Kernels chosen = [] {
    if (!products_use_avx512()) hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_ZEN4);
    Kernels table{};
    HWY_DYNAMIC_DISPATCH(fill)(table);
    return table;
  }();
  return chosen;
}

std::string cpu::instruction_set() {
  kernels();  // which settles it
  return hwy::TargetName(HWY_DYNAMIC_DISPATCH(target)());
}

}  // namespace mogat::kernels
#endif
