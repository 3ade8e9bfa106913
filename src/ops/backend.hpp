#pragma once

#include <cstdint>
#include <vector>

#include "core/group.hpp"
#include "ops/ops.hpp"

namespace mogat::ops {

struct Dropout {
  double rate = 0;
  Tensor key;              // int32 [1], new each step
  std::uint32_t site = 0;  // added to the key, new for each call in a step
};

struct AdamState {
  Tensor values, gradient, first, second;
};

// The operations of ops.hpp in plain ATen calls: the definition of each, the test of its fused
// form, and what runs on a GPU. None reads a value back to the host, so a CUDA graph can hold them.
class Twins {
 public:
  virtual ~Twins() = default;

  virtual Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias) const;
  virtual Tensor typed_linear(const Tensor& x, const Tensor& matrices, const Links& type) const;
  virtual Tensor combine(const std::vector<Term>& terms, Activation activation,
                         const Dropout& dropout) const;
  virtual Attended attend(const Scores& scores, const Tensor& values, const Links& links,
                          Activation activation) const;
  virtual Tensor gru(const Tensor& input, const Term& state, const GruWeights& weights) const;
  virtual Tensor maximum(const Tensor& x, const Links& links) const;
  virtual Tensor histogram(const Tensor& x, const Links& links) const;
  virtual Normalised normalise(const Tensor& x, const Tensor& tally, const Tensor& scale,
                               const Tensor& shift, Group* group) const;
  // One step with an L2 penalty, which leaves the gradient at zero. `rates` holds the learning rate
  // and the factor on the second moment, both corrected for bias.
  virtual void adam(const AdamState& state, const Tensor& rates, double decay) const;
};

// A back end is the twins, or something that overrides them with faster forms.
using Backend = Twins;

const Backend& twins();
// For a train::Device. The twins compute in fp32 whatever is asked.
inline const Backend& twins_backend(Precision /*precision*/) { return twins(); }

// While it lives, says how the operations on this thread run.
class Pass {
 public:
  // For predictions.
  explicit Pass(const Backend& backend) : Pass(backend, {}, nullptr) {}
  // For training.
  Pass(const Backend& backend, Tensor dropout_key, Group* group);
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  ~Pass();

  static Pass& current();

  const Backend& backend() const { return backend_; }
  Group* group() const { return group_; }
  bool training() const { return dropout_key_.defined(); }
  Dropout draw_dropout(double rate);

  void meter(std::int64_t multiply_adds) { multiply_adds_ += multiply_adds; }
  std::int64_t multiply_adds() const { return multiply_adds_; }

 private:
  const Backend& backend_;
  Tensor dropout_key_;
  Group* group_;
  Pass* outer_;
  std::uint32_t site_ = 0;
  std::int64_t multiply_adds_ = 0;
};

}  // namespace mogat::ops
