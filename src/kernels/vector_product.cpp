#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/vector_product.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mogat::kernels::HWY_NAMESPACE {

void vector_product(In x, const float* weight, float bias, float* y) {
  for (std::int64_t r = 0; r < x.rows; ++r) y[r] = bias + dot(x[r], weight, x.width);
}

void vector_product_back(In x, const float* weight, const float* dy, Out dx, bool add,
                         float* dweight) {
  for (std::int64_t r = 0; r < x.rows; ++r) {
    const V gradient = all(dy[r]);
    for_columns(x.width, [&](auto at) MOGAT_LANES {
      if (dweight != nullptr) at.add(dweight, gradient * at(x[r]));
      if (dx.data != nullptr) at.set(dx[r], gradient * at(weight) + (add ? at(dx[r]) : all(0)));
    });
  }
}

}  // namespace mogat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mogat::kernels {

HWY_EXPORT(vector_product);
HWY_EXPORT(vector_product_back);

void vector_product(In x, const float* weight, float bias, float* y) {
  HWY_DYNAMIC_DISPATCH(vector_product)(x, weight, bias, y);
}
void vector_product_back(In x, const float* weight, const float* dy, Out dx, bool add,
                         float* dweight) {
  HWY_DYNAMIC_DISPATCH(vector_product_back)(x, weight, dy, dx, add, dweight);
}

}  // namespace mogat::kernels
#endif
