#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/adam.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mogat::kernels::HWY_NAMESPACE {

void adam(Adam step) {
  for_columns(step.count, [&](auto at) MOGAT_LANES {
    const V value = at(step.values);
    const V gradient = at(step.gradient) + all(step.decay) * value;
    const V first = all(kAdamBeta1) * at(step.first) + all(1 - kAdamBeta1) * gradient;
    const V second = all(kAdamBeta2) * at(step.second) + all(1 - kAdamBeta2) * gradient * gradient;
    const V spread = hn::Sqrt(second * all(step.correction)) + all(kAdamEpsilon);
    at.set(step.values, value - all(step.rate) * first / spread);
    at.set(step.first, first);
    at.set(step.second, second);
    at.set(step.gradient, all(0));
  });
}

}  // namespace mogat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mogat::kernels {

HWY_EXPORT(adam);

void adam(const Adam& step) { HWY_DYNAMIC_DISPATCH(adam)(step); }

}  // namespace mogat::kernels
#endif
