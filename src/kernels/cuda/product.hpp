#pragma once

#include "kernels/kernels.hpp"

namespace mogat::kernels::cuda {

// Through cuBLASLt. Nothing is stored rounded: for bf16, the tensor cores round to TF32 as they
// read.
void multiply(const Product& product);

}  // namespace mogat::kernels::cuda
