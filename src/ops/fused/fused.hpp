#pragma once

#include "kernels/kernels.hpp"
#include "ops/backend.hpp"

namespace mogat::ops {

// The operations on the processor's kernels, each with its gradient written by hand.
class Fused : public Twins {
 public:
  Fused(const kernels::Kernels& kernels, Precision precision)
      : run_(&kernels), precision_(precision) {}

  // products.cpp
  Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias) const override;
  Tensor typed_linear(const Tensor& x, const Tensor& matrices, const Links& type) const override;
  Tensor gru(const Tensor& input, const Term& state, const GruWeights& weights) const override;
  // sums.cpp
  Tensor combine(const std::vector<Term>& terms, Activation activation,
                 const Dropout& dropout) const override;
  Attended attend(const Scores& scores, const Tensor& values, const Links& links,
                  Activation activation) const override;
  Tensor maximum(const Tensor& x, const Links& links) const override;
  Tensor histogram(const Tensor& x, const Links& links) const override;
  // fused.cpp
  Normalised normalise(const Tensor& x, const Tensor& tally, const Tensor& scale,
                       const Tensor& shift, Group* group) const override;
  void adam(const AdamState& state, const Tensor& rates, double decay) const override;

 private:
  // The back end outlives the backward pass, so closures may keep `this`.
  const kernels::Kernels* run_;
  Precision precision_;
};

// Null for an undefined tensor.
inline float* data(const Tensor& x) { return x.defined() ? x.data_ptr<float>() : nullptr; }
// A vector is one row, repeated, and an undefined tensor is empty.
kernels::Out view(const Tensor& x);
// The batch outlives the backward pass, so closures may keep these pointers.
kernels::Links view(const Links* links);

}  // namespace mogat::ops
