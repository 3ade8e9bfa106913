#include "kernels/operand.hpp"

#include <new>

#include "kernels/kernels.hpp"

namespace mogat::kernels {

Operand::Operand(std::int64_t rows, std::int64_t width, Precision precision)
    : precision_(precision) {
  static constexpr std::align_val_t kCacheLine{64};
  const auto bytes = (rounded() ? sizeof(Bf16) : sizeof(float)) * rows * width;
  memory_.reset(operator new(bytes, kCacheLine),
                [](void* owned) { operator delete(owned, kCacheLine); });
  cells_ = {memory_.get(), rows, width};
}

Operand::Operand(Out matrix, Precision precision)
    : precision_(precision), cells_{matrix.data, matrix.rows, matrix.width, matrix.stride} {
  if (!rounded()) return;
  *this = Operand(matrix.rows, matrix.width, precision);
  round_to_bf16(matrix, view<Bf16>());
}

Operand Operand::columns(std::int64_t first, std::int64_t count) const {
  Operand part = *this;
  part.cells_.width = count;
  part.cells_.data =
      rounded() ? static_cast<void*>(view<Bf16>().data + first) : view<float>().data + first;
  return part;
}

}  // namespace mogat::kernels
