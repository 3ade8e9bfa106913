#pragma once

#include <array>
#include <cstdint>

#include "core/arithmetic.hpp"
#include "kernels/view.hpp"

// The arithmetic of the fused operations. A name that begins with d is the gradient of the rest.
namespace mogat::kernels {

// c = (add ? c : bias) + a b, where a and b may be stored transposed. They are both rounded or
// neither, and c is rounded only if they are. `bias` may be null.
struct Product {
  Matrix a, b, c;
  bool transpose_a = false;
  bool transpose_b = false;
  const float* bias = nullptr;
  bool add = false;

  std::int64_t depth() const { return transpose_a ? a.rows : a.width; }
};

struct Term {
  In rows;
  Links links;
};
struct Terms {
  std::array<Term, 4> each;
  std::size_t count = 0;
};
// What follows a sum: the activation, then dropout.
struct Finish {
  Activation activation = Activation::none;
  float dropout = 0;
  const std::int32_t* key = nullptr;
  std::uint32_t site = 0;
};

// The score of entry e is leaky_relu(own[owner[e]] + theirs[index[e]]). Where these are null, it is
// given.
template <class T>
struct Scores {
  T* own = nullptr;
  T* theirs = nullptr;
};

// A GRU between its matrix products. `gates` holds the input's share of the reset, update and
// candidate gates side by side. It is overwritten by their values, and then by their gradients.
struct Gru {
  Matrix gates;
  Matrix hidden;  // the state's share, in the same precision
  In state;       // on the same rows as `hidden`
  Links self;
};
// The gradients that the backward forms add to.
struct GruGradients {
  Out state;
  Out hidden;
};

// Batch normalisation of rows that each stand for share[r] of the batch.
struct Norm {
  In x;
  const float* share;
  const float* scale;
  float* mean;  // both start at zero
  float* variance;
};

struct Adam {
  float* values;
  float* gradient;  // left at zero
  float* first;
  float* second;
  std::int64_t count;
  const float* rates;  // as in ops::Twins::adam
  float decay;
};

// The kernels of one instruction set. Those of rows/ are written once, and compiled for each. Sums
// run in a fixed order, so results repeat.
struct Kernels {
  void (*multiply)(const Product& product);
  // For operands of floats, which it rounds as it reads them.
  void (*multiply_in_int16)(const Product& product);
  void (*round_to_bf16)(In x, View<Bf16> rounded);

  void (*sum)(Terms terms, Finish finish, Out y);
  void (*finish_back)(In y, In dy, Finish finish, Out dsum, bool add);
  // The transpose of `sum`: adds each row of `from`, weighted, to the rows that it reads.
  void (*scatter_add)(In from, Links links, Out to);

  void (*add_column_sums)(Matrix x, float* sums);
  // A linear map to one column, which matrix products do badly. What is null or empty is skipped.
  void (*vector_product)(In x, const float* weight, const float* bias, float* y);
  void (*vector_product_back)(In x, const float* weight, const float* dy, Out dx, bool add,
                              float* dweight, float* dbias);

  // dots[e] = own[owner[e]] . theirs[index[e]]
  void (*link_dots)(In own, In theirs, Links links, float* dots);
  // Over the entries of each row, in place: scores to weights, where an entry counts links.weight
  // times; then the gradient of the weights to that of the scores, which it also adds to `d`.
  void (*softmax)(Scores<const float> scores, Links links, float* weights);
  void (*softmax_back)(Scores<const float> scores, Links links, const float* weights,
                       float* dweights, Scores<float> d);

  // With the reset gate after the hidden product.
  void (*gru)(Gru gru, Out y);
  void (*gru_back)(Gru gru, In dy, GruGradients d);
  // With the reset gate before it: the halves on either side of the product with `reset`.
  void (*gru_reset)(Gru gru, Matrix reset);
  void (*gru_update)(Gru gru, Matrix recurrent, Out y);
  void (*gru_update_back)(Gru gru, In dy, GruGradients d);
  void (*gru_reset_back)(Gru gru, Matrix dreset, GruGradients d);

  // Over the rows that each row reads. The backward forms add to dx.
  void (*maximum)(In x, Links links, Out y);
  void (*maximum_back)(In x, Links links, In y, In dy, Out dx);
  void (*histogram)(In x, Links links, Out y);
  void (*histogram_back)(In x, Links links, In dy, Out dx);

  void (*normalise)(Norm norm, const float* shift, Out y);
  // dscale and dshift start at zero.
  void (*normalise_back)(Norm norm, In dy, Out dx, float* dscale, float* dshift);

  void (*adam)(Adam step);
};

}  // namespace mogat::kernels
