#pragma once

#include <string>

#include "kernels/operand.hpp"

// The three matrix products of a linear map y = x W^T + b, through oneDNN on the calling thread.
namespace mogat::kernels {

// The fastest that this processor has. It also holds the row kernels to AVX2 where oneDNN is held
// to it, so that ONEDNN_MAX_CPU_ISA limits both.
Precision choose_instructions();
std::string product_library();

// The operands have one precision, and a result in bf16 needs them in bf16. `bias` may be null.
// oneDNN takes a millisecond to compile each new shape of bf16 product, so shapes should repeat.
void project(const Operand& x, const Operand& weight, const float* bias, const Operand& y);
void project_back(const Operand& dy, const Operand& weight, const Operand& dx, bool add = false);
void add_weight_gradient(const Operand& dy, const Operand& x, Out dweight);

}  // namespace mogat::kernels
