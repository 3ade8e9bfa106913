#include <algorithm>
#include <numeric>
#include <optional>

#include "kernels/kernels.hpp"
#include "kernels/product.hpp"
#include "ops/fused/fused.hpp"
#include "ops/tape.hpp"

namespace mogat::ops {
namespace {

// y = x W^T + b, with what its backward pass needs.
class Product {
 public:
  Product(const Tensor& x, const Tensor& weight, Precision precision)
      : x_(x),
        weight_(weight),
        // Rounding a thin matrix costs more than it saves.
        precision_(std::min(weight.size(0), weight.size(1)) < 48 ? Precision::fp32 : precision),
        rows_(view(x), precision_),
        columns_(view(weight), precision_) {}

  Tensor forward(const Tensor& bias) const {
    auto y = fresh({x_.size(0), weight_.size(0)});
    kernels::project(rows_, columns_, data(bias), view(y));
    return y;
  }

  // Adds to the gradients of the weight, at `place`, and of the bias, after it. Then writes or adds
  // that of x, if `dx` is defined.
  void backward(kernels::In dy, Gradients& d, std::size_t place, const Tensor& dx,
                bool add = false) const {
    const kernels::Operand gradient(dy, precision_);
    if (d.wanted(place + 1)) kernels::add_column_sums(dy, data(d.sum(place + 1)));
    if (d.wanted(place)) kernels::add_weight_gradient(gradient, rows_, view(d.sum(place)));
    if (dx.defined()) kernels::project_back(gradient, columns_, view(dx), add);
  }

  // For x at place 0, and its weight and bias after it.
  void backward(kernels::In dy, Gradients& d) const {
    const auto dx = d.wanted(0) ? fresh(x_.sizes()) : Tensor();
    backward(dy, d, 1, dx);
    d.set(0, dx);
  }

 private:
  Tensor x_;
  Tensor weight_;
  Precision precision_;
  kernels::Operand rows_;
  kernels::Operand columns_;
};

// Rows put in the order of their types, so that each type is one product.
class ByType {
 public:
  ByType(const Links& type, std::int64_t types) : starts_(types + 1), order_(type.rows()) {
    const auto* of = view(&type).index;
    for (std::int64_t r = 0; r < type.rows(); ++r) ++starts_[of[r]];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::int64_t r = 0; r < type.rows(); ++r) order_[--starts_[of[r]]] = r;
  }

  Tensor sort(const Tensor& x) const { return permute(x, true); }
  Tensor unsort(const Tensor& x) const { return permute(x, false); }

  // Calls work(part, matrix), which cut a type's share from sorted rows and from its matrices.
  // The shares vary too much in size for bf16's compiled products.
  void for_each(const auto& work) const {
    for (std::int64_t type = 0; type + 1 < std::ssize(starts_); ++type) {
      const auto rows = starts_[type + 1] - starts_[type];
      if (rows == 0) continue;
      work([&](const Tensor& x) { return view(x).slice(starts_[type], rows); },
           [&](const Tensor& all) { return view(all).slice(type * all.size(1), all.size(1)); });
    }
  }

 private:
  Tensor permute(const Tensor& x, bool sorting) const {
    auto y = fresh(x.sizes());
    const auto from = view(x);
    const auto to = view(y);
    for (std::int64_t r = 0; r < from.rows; ++r) {
      std::copy_n(from[sorting ? order_[r] : r], from.width, to[sorting ? r : order_[r]]);
    }
    return y;
  }

  std::vector<std::int64_t> starts_;
  std::vector<std::int64_t> order_;
};

kernels::Operand exact(kernels::In matrix) { return {matrix, Precision::fp32}; }

}  // namespace

Tensor Fused::linear(const Tensor& x, const Tensor& weight, const Tensor& bias) const {
  const Product product(x, weight, precision_);
  return record({x, weight, bias}, product.forward(bias),
                [product](const Tensor& dy, Gradients& d) { product.backward(view(dy), d); });
}

Tensor Fused::typed_linear(const Tensor& x, const Tensor& matrices, const Links& type) const {
  const ByType types(type, matrices.size(0));
  const auto sorted = types.sort(x);
  const auto y = fresh({x.size(0), matrices.size(1)});
  types.for_each([&](auto part, auto matrix) {
    kernels::project(exact(part(sorted)), exact(matrix(matrices)), nullptr, part(y));
  });
  return record({x, matrices}, types.unsort(y), [=](const Tensor& unsorted_dy, Gradients& d) {
    const auto dy = types.sort(unsorted_dy);
    const auto dx = fresh(sorted.sizes());
    types.for_each([&](auto part, auto matrix) {
      kernels::project_back(exact(part(dy)), exact(matrix(matrices)), part(dx));
      kernels::add_weight_gradient(exact(part(dy)), exact(part(sorted)), matrix(d.sum(1)));
    });
    d.set(0, types.unsort(dx));
  });
}

Tensor Fused::gru(const Tensor& input, const Term& state, const GruWeights& weights) const {
  const auto& h = state.rows;
  const auto width = h.size(1);
  const Product of_input(input, weights.input, precision_);
  const Product of_state(h, weights.hidden, precision_);
  const auto hidden = of_state.forward(weights.hidden_bias);
  const auto gates = of_input.forward(weights.input_bias);
  const bool before = weights.candidate.defined();
  const auto to_reset = [=](const Tensor& states, const Tensor& shares) {
    return before ? view(states) : view(shares).columns(2 * width, width);
  };
  const auto cell = [=, self = view(state.links)] {
    return kernels::Gru{view(gates), view(hidden), view(h), to_reset(h, hidden), self};
  };

  auto y = fresh({input.size(0), width});
  kernels::gru_reset(cell(), view(y));
  std::optional<Product> of_reset;
  if (before)
    y = of_reset.emplace(y, weights.candidate, precision_).forward(weights.candidate_bias);
  kernels::gru_update(cell(), view(y), view(y));

  enum Place { kState = 3, kHidden = 4, kCandidate = 6 };
  return record({input, weights.input, weights.input_bias, h, weights.hidden, weights.hidden_bias,
                 weights.candidate, weights.candidate_bias},
                y, [=](const Tensor& dy, Gradients& d) {
                  const auto dh = zeroed(h.sizes());
                  kernels::gru_update_back(cell(), view(dy), view(dh));
                  const auto dcandidate = view(gates).columns(2 * width, width);
                  const auto dreset = before ? fresh(dy.sizes()) : Tensor();
                  if (before) of_reset->backward(dcandidate, d, kCandidate, dreset);
                  const auto dhidden = zeroed(hidden.sizes());
                  kernels::gru_reset_back(cell(), before ? view(dreset) : dcandidate, view(dhidden),
                                          to_reset(dh, dhidden));
                  of_input.backward(view(gates), d);
                  of_state.backward(view(dhidden), d, kHidden, dh, true);
                  d.set(kState, dh);
                });
}

}  // namespace mogat::ops
