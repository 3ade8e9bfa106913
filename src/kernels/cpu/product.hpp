#pragma once

#include <string>

#include "kernels/kernels.hpp"

// Matrix products through oneDNN, on the calling thread.
namespace mogat::kernels::cpu {

// oneDNN takes a millisecond to compile each new shape of bf16 product, so shapes should repeat.
void multiply(const Product& product);

bool products_use_avx512();
Precision fastest_precision();
std::string product_library();

}  // namespace mogat::kernels::cpu
