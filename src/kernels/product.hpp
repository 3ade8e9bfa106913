#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>

#include "core/arithmetic.hpp"
#include "kernels/view.hpp"

// The three matrix products of a linear map y = x W^T + b, through oneDNN on the calling thread.
namespace mogat::kernels {

bool has_native_bf16();
std::string product_library();

// A matrix as products read it: itself, or a copy rounded to bf16 that both directions use.
// oneDNN compiles a bf16 product for each new shape, in about a millisecond, so shapes should
// repeat.
class Operand {
 public:
  Operand(In matrix, Precision precision);

  const In& matrix() const { return matrix_; }
  std::uint16_t* rounded() const { return rounded_.get(); }

 private:
  In matrix_;
  std::shared_ptr<std::uint16_t> rounded_;
};

// Both operands have one precision. `bias` may be null.
void project(const Operand& x, const Operand& weight, const float* bias, Out y);
void project_back(const Operand& dy, const Operand& weight, Out dx, bool add = false);
void add_weight_gradient(const Operand& dy, const Operand& x, Out dweight);

}  // namespace mogat::kernels
