#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

#include "core/arithmetic.hpp"

// The differentiable operations that every network is written in. Each runs on the back end of
// the thread's Pass, and adds to its count of multiply-adds.
namespace mogat::ops {

using at::Tensor;

// What each of `rows()` rows reads in another matrix: entry e says that row owner[e] reads row
// index[e], count[e] times. An entry of padding has count zero and lies past offsets[rows()].
struct Links {
  Tensor offsets;       // int32 [rows + 1]
  Tensor owner;         // int32 [entries], rising
  Tensor index;         // int32 [entries]
  Tensor count;         // float [entries]
  bool single = false;  // entry r is row r's only one

  std::int64_t rows() const { return offsets.size(0) - 1; }
  std::int64_t entries() const { return index.size(0); }
};

// A matrix as it is, or summed over links. A vector stands for the same row everywhere.
struct Term {
  Tensor rows;
  const Links* links = nullptr;
};

// x [n, in], weight [out, in], bias [out] or undefined -> [n, out]
Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias = {});

// Each row of x [n, in] times the one of matrices [types, out, in] that it links to -> [n, out]
Tensor typed_linear(const Tensor& x, const Tensor& matrices, const Links& type);

// a [n, i, j] times b [n, j, k] -> [n, i, k]
Tensor batched_product(const Tensor& a, const Tensor& b);

// dropout(activation(sum of the terms)). There are four at most, and the first is not a vector.
Tensor combine(const std::vector<Term>& terms, Activation activation = Activation::none,
               double dropout = 0);

// The score of row r for a row u that it reads: leaky_relu(own[r] + theirs[u]), both [.., 1],
// or, given queries, the dot product of queries[r] and u's value.
struct Scores {
  Tensor own;
  Tensor theirs;
  Tensor queries;
};
struct Attended {
  Tensor rows;     // activation(sum of weight * value); zero before it where nothing is read
  Tensor weights;  // [entries], the softmax of each row's scores, with no gradient; padding holds
                   // anything
};
Attended attend(const Scores& scores, const Tensor& values, const Links& links,
                Activation activation = Activation::none);

// Gates are stacked as reset, update, candidate. When `candidate` is defined, `hidden` lacks the
// third, and the reset gate is applied before the product with it rather than after.
struct GruWeights {
  Tensor input, input_bias;
  Tensor hidden, hidden_bias;
  Tensor candidate, candidate_bias;
};
// The state's links, if any, are single.
Tensor gru(const Tensor& input, const Term& state, const GruWeights& weights);

// Of each column, over the rows read; zero where there is none.
Tensor maximum(const Tensor& x, const Links& links);

// Spreads each value over kBumps, and sums over the rows read: [.., width] -> [rows, 11 * width]
Tensor histogram(const Tensor& x, const Links& links);

// Batch normalisation over all ranks, of rows that each stand for tally[r] items.
struct Normalised {
  Tensor rows;
  Tensor mean, variance, items;  // they carry no gradient
};
Normalised normalise(const Tensor& x, const Tensor& tally, const Tensor& scale,
                     const Tensor& shift);

}  // namespace mogat::ops
