#include "kernels/cuda/kernels.hpp"
#include "kernels/cuda/lanes.cuh"
#include "kernels/cuda/product.hpp"

namespace mogat::kernels::cuda {

#include "kernels/rows/all-inl.hpp"

const Kernels& kernels() {
  static const Kernels all = [] {
    auto table = row_kernels();
    table.multiply = multiply;
    return table;
  }();
  return all;
}

}  // namespace mogat::kernels::cuda
