#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/arithmetic.hpp"
#include "kernels/operand.hpp"
#include "kernels/view.hpp"

// Vectorised loops over rows, on the best instruction set that the processor has. A name that
// begins with d is the gradient of the rest. Sums run in a fixed order, so results repeat.
namespace mogat::kernels {

std::string instruction_set();

struct Term {
  In rows;
  Links links;
};
// What follows a sum: the activation, then dropout.
struct Finish {
  Activation activation = Activation::none;
  float dropout = 0;
  std::uint32_t key = 0;
};
void sum(std::span<const Term> terms, Finish finish, Out y);
void finish_back(In y, In dy, Finish finish, Out dsum, bool add);
// The transpose of `sum`: adds each row of `from`, weighted, to the rows that it reads.
void scatter_add(In from, Links links, Out to);
void add_column_sums(const Operand& x, float* sums);
// dots[e] = own[r] . theirs[index[e]]
void link_dots(In own, In theirs, Links links, float* dots);

// Over the entries of each of `rows` rows, in place: scores to weights, where an entry counts
// links.weight times; then the gradient of the weights to that of the scores.
void softmax(Links links, std::int64_t rows, float* scores);
void softmax_back(Links links, std::int64_t rows, const float* weights, float* dweights);

// A GRU between its matrix products. `gates` holds the input's share of the reset, update and
// candidate gates side by side. It is overwritten by their values, and then by their gradients.
struct Gru {
  Operand gates;
  Operand hidden;  // the state's share, in the same precision
  In state;        // on the same rows as `hidden`
  Links self;
};
// The gradients that the backward forms add to.
struct GruGradients {
  Out state;
  Out hidden;
};
// With the reset gate after the hidden product.
void gru(const Gru& gru, Out y);
void gru_back(const Gru& gru, In dy, GruGradients d);
// With the reset gate before it: the halves on either side of the product with `reset`.
void gru_reset(const Gru& gru, const Operand& reset);
void gru_update(const Gru& gru, const Operand& recurrent, Out y);
void gru_update_back(const Gru& gru, In dy, GruGradients d);
void gru_reset_back(const Gru& gru, const Operand& dreset, GruGradients d);

// Over the rows that each row reads. The backward forms add to dx.
void maximum(In x, Links links, Out y);
void maximum_back(In x, Links links, In y, In dy, Out dx);
void histogram(In x, Links links, Out y);
void histogram_back(In x, Links links, In dy, Out dx);

// Batch normalisation of rows that each stand for share[r] of the batch.
struct Norm {
  In x;
  const float* share;
  const float* scale;
  float* mean;
  float* variance;
};
void normalise(const Norm& norm, const float* shift, Out y);
// Adds to dscale and dshift.
void normalise_back(const Norm& norm, In dy, Out dx, float* dscale, float* dshift);

struct Adam {
  float* values;
  float* gradient;  // left at zero
  float* first;
  float* second;
  std::int64_t count;
  float rate;        // with the first moment's bias correction
  float correction;  // multiplies the second moment
  float decay;
};
void adam(const Adam& step);

void round_to_bf16(In x, View<Bf16> rounded);

// A linear map to one column, which matrix products do badly. Null or empty gradients are skipped.
void vector_product(In x, const float* weight, float bias, float* y);
void vector_product_back(In x, const float* weight, const float* dy, Out dx, bool add,
                         float* dweight);

}  // namespace mogat::kernels
