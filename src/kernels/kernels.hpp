#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/arithmetic.hpp"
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
void finish_back(In y, In dy, Finish finish, Out dsum);
// The transpose of `sum`: adds each row of `from`, weighted, to the rows that it reads.
void scatter_add(In from, Links links, Out to);
void add_column_sums(In x, float* sums);
// dots[e] = own[r] . theirs[index[e]]
void link_dots(In own, In theirs, Links links, float* dots);

// Over the entries of each of `rows` rows, in place: scores to weights, where an entry counts
// links.weight times; then the gradient of the weights to that of the scores.
void softmax(Links links, std::int64_t rows, float* scores);
void softmax_back(Links links, std::int64_t rows, const float* weights, float* dweights);

// A GRU between its matrix products. `gates` holds the input's share of the reset, update and
// candidate gates side by side. It is overwritten by their values, and then by their gradients.
struct Gru {
  Out gates;
  In hidden;    // the state's share of the reset and update gates
  In state;     // on the same rows as `hidden`
  In to_reset;  // what the reset gate scales, on those rows too
  Links self;
};
void gru_reset(const Gru& gru, Out reset);
void gru_update(const Gru& gru, In recurrent, Out y);
// Both add to dstate, dhidden and dto_reset.
void gru_update_back(const Gru& gru, In dy, Out dstate);
void gru_reset_back(const Gru& gru, In dreset, Out dhidden, Out dto_reset);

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

void round_to_bf16(In x, View<std::uint16_t> rounded);

}  // namespace mogat::kernels
