// The row kernels, in the terms that cpu/lanes-inl.hpp gives:
//   V, all, select, ...   the values of some adjacent columns, and arithmetic on them
//   at(row), at.set       those columns of any row; at.scatter adds where other rows may add too
//   for_rows, for_cells   run a MOGAT_KERNEL over a matrix
// cpu/kernels.cpp includes this inside a namespace, once for each instruction set. So these files
// have no guards, and include nothing else.

// clang-format off
#include "kernels/rows/activation-inl.hpp"
#include "kernels/rows/adam-inl.hpp"
#include "kernels/rows/attention-inl.hpp"
#include "kernels/rows/columns-inl.hpp"
#include "kernels/rows/gru-inl.hpp"
#include "kernels/rows/normalise-inl.hpp"
#include "kernels/rows/pooling-inl.hpp"
#include "kernels/rows/sums-inl.hpp"
// clang-format on

inline Kernels row_kernels() {
  return {.sum = sum,
          .finish_back = finish_back,
          .scatter_add = scatter_add,
          .add_column_sums = add_column_sums,
          .vector_product = vector_product,
          .vector_product_back = vector_product_back,
          .link_dots = link_dots,
          .softmax = softmax,
          .softmax_back = softmax_back,
          .gru = gru,
          .gru_back = gru_back,
          .gru_reset = gru_reset,
          .gru_update = gru_update,
          .gru_update_back = gru_update_back,
          .gru_reset_back = gru_reset_back,
          .maximum = maximum,
          .maximum_back = maximum_back,
          .histogram = histogram,
          .histogram_back = histogram_back,
          .normalise = normalise,
          .normalise_back = normalise_back,
          .adam = adam};
}
