#pragma once

#include <cstdint>
#include <memory>

#include "core/arithmetic.hpp"
#include "kernels/view.hpp"

namespace mogat::kernels {

// A matrix in either precision, as products read and write it. Copies share its memory.
class Operand {
 public:
  // Room alone.
  Operand(std::int64_t rows, std::int64_t width, Precision precision);
  // In fp32 the matrix itself, which must outlive this; in bf16 a rounded copy.
  Operand(Out matrix, Precision precision = Precision::fp32);

  Precision precision() const { return precision_; }
  bool rounded() const { return precision_ == Precision::bf16; }
  std::int64_t rows() const { return cells_.rows; }
  std::int64_t width() const { return cells_.width; }
  std::int64_t stride() const { return cells_.stride; }
  void* data() const { return cells_.data; }
  // T is Bf16 when it is rounded, and otherwise float.
  template <class T>
  View<T> view() const {
    return {static_cast<T*>(data()), rows(), width(), stride()};
  }
  Operand columns(std::int64_t first, std::int64_t count) const;

 private:
  Precision precision_;
  std::shared_ptr<void> memory_;
  View<void> cells_;
};

}  // namespace mogat::kernels
