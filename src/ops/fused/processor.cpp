#include "kernels/cpu/kernels.hpp"
#include "kernels/cpu/product.hpp"
#include "ops/fastest.hpp"
#include "ops/fused/fused.hpp"

namespace mogat::ops {

namespace cpu = kernels::cpu;

Precision fastest_precision() { return cpu::fastest_precision(); }

const Backend& fastest_backend(Precision precision) {
  static const Fused exact(cpu::kernels(), Precision::fp32);
  static const Fused fast(cpu::kernels(), fastest_precision());
  return precision == Precision::fp32 ? exact : fast;
}

std::string describe_fastest_backend() {
  return cpu::product_library() + " and " + cpu::instruction_set() + " kernels";
}

}  // namespace mogat::ops
