#include <algorithm>
#include <numeric>
#include <optional>

#include "ops/fused/product.hpp"

namespace mogat::ops {
namespace {

using kernels::Matrix;

Tensor to_one_column(const kernels::Kernels* run, const Tensor& x, const Tensor& weight,
                     const Tensor& bias) {
  const auto y = fresh({x.size(0), 1});
  run->vector_product(view(x), data(weight), data(bias), data(y));
  return record({x, weight, bias}, y, [run, x, weight](const Tensor& dy, Gradients& d) {
    const auto [dx, add] = d.target(0);
    const auto sum = [&](int place) { return d.wanted(place) ? data(d.sum(place)) : nullptr; };
    run->vector_product_back(view(x), data(weight), data(dy), view(dx), add, sum(1), sum(2));
  });
}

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
      work([&](const Tensor& x) { return Matrix::of(view(x).slice(starts_[type], rows)); },
           [&](const Tensor& all) {
             return Matrix::of(view(all).slice(type * all.size(1), all.size(1)));
           });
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

}  // namespace

Tensor Fused::linear(const Tensor& x, const Tensor& weight, const Tensor& bias) const {
  if (weight.size(0) == 1) return to_one_column(run_, x, weight, bias);
  const Multiplier by(*run_, precision_, weight);
  const Product product(by, by.operand(x), weight);
  const auto y = fresh({x.size(0), weight.size(0)});
  product.forward(bias, exact(y));
  return record({x, weight, bias}, y,
                [=](const Tensor& dy, Gradients& d) { product.backward(by.operand(dy), d, 0); });
}

Tensor Fused::typed_linear(const Tensor& x, const Tensor& matrices, const Links& type) const {
  const Multiplier by(*run_, Precision::fp32, matrices);
  const ByType types(type, matrices.size(0));
  const auto sorted = types.sort(x);
  const auto y = fresh({x.size(0), matrices.size(1)});
  types.for_each([&](auto part, auto matrix) {
    by.project(part(sorted), matrix(matrices), nullptr, part(y));
  });
  return record({x, matrices}, types.unsort(y), [=](const Tensor& unsorted_dy, Gradients& d) {
    const auto dy = types.sort(unsorted_dy);
    const auto dx = fresh(sorted.sizes());
    types.for_each([&](auto part, auto matrix) {
      by.project_back(part(dy), matrix(matrices), part(dx));
      by.add_weight_gradient(part(dy), part(sorted), matrix(d.sum(1)));
    });
    d.give(0, types.unsort(dx));
  });
}

Tensor Fused::gru(const Tensor& input, const Term& state, const GruWeights& weights) const {
  const auto& h = state.rows;
  const auto width = h.size(1);
  const Multiplier by(*run_, precision_, weights.input);
  const Product of_state(by, by.operand(h), weights.hidden);
  const Product of_input(by, by.operand(input), weights.input);
  const auto gates = of_input.forward(weights.input_bias);
  const auto hidden = of_state.forward(weights.hidden_bias);
  const kernels::Gru cell{gates, hidden, view(h), view(state.links)};

  const auto y = fresh({input.size(0), width});
  std::optional<Product> of_reset;
  if (weights.candidate.defined()) {
    const auto reset = by.room(input.size(0), width);
    run_->gru_reset(cell, reset);
    of_reset.emplace(by, reset, weights.candidate);
    run_->gru_update(cell, of_reset->forward(weights.candidate_bias), view(y));
  } else {
    run_->gru(cell, view(y));
  }

  enum Place { kInput = 0, kState = 3, kCandidate = 6 };
  const auto backward = [=, this](const Tensor& dy, Gradients& d) {
    const auto dhidden = zeroed({hidden.rows, hidden.width});
    const kernels::GruGradients sums{view(d.sum(kState)), view(dhidden)};
    if (of_reset) {
      run_->gru_update_back(cell, view(dy), sums);
      const auto drecurrent = gates.columns(2 * width, width);
      const auto dreset = by.room(dy.size(0), width);
      of_reset->learn(drecurrent, d, kCandidate);
      of_reset->back(drecurrent, dreset);
      run_->gru_reset_back(cell, dreset, sums);
    } else {
      run_->gru_back(cell, view(dy), sums);
    }
    of_state.backward(by.operand(dhidden), d, kState);
    of_input.backward(gates, d, kInput);
  };
  return record({input, weights.input, weights.input_bias, h, weights.hidden, weights.hidden_bias,
                 weights.candidate, weights.candidate_bias},
                y, backward);
}

}  // namespace mogat::ops
