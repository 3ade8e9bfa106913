#include "kernels/cpu/kernels.hpp"
#include "kernels/cpu/product.hpp"
#include "ops/fastest.hpp"
#include "ops/fused/fused.hpp"

namespace mogat::ops {

namespace cpu = kernels::cpu;

Precision fastest_precision() { return cpu::fastest_precision(); }

const Backend& fastest_backend(Precision precision) {
  static const Fused exact(cpu::kernels(), Precision::fp32);
  static const Fused bf16(cpu::kernels(), Precision::bf16);
  static const Fused int16(cpu::kernels(), Precision::int16);
  if (precision == Precision::int16) return int16;
  return precision == Precision::bf16 && fastest_precision() == Precision::bf16 ? bf16 : exact;
}

std::string describe_fastest_backend() {
  return cpu::product_library() + " and " + cpu::instruction_set() + " kernels";
}

}  // namespace mogat::ops
