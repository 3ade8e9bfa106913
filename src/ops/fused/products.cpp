#include <algorithm>
#include <numeric>
#include <optional>

#include "kernels/kernels.hpp"
#include "kernels/product.hpp"
#include "ops/fused/fused.hpp"
#include "ops/tape.hpp"

namespace mogat::ops {
namespace {

using kernels::Operand;

// Rounding a thin matrix costs more than it saves.
Precision precision_for(const Tensor& weight, Precision wanted) {
  return std::min(weight.size(0), weight.size(1)) < 48 ? Precision::fp32 : wanted;
}

// y = x W^T + b, with what its backward pass needs.
class Product {
 public:
  Product(Operand x, const Tensor& weight)
      : x_(std::move(x)), weight_(view(weight), x_.precision()) {}

  void forward(const Tensor& bias, const Operand& y) const {
    kernels::project(x_, weight_, data(bias), y);
  }
  Operand forward(const Tensor& bias) const {
    Operand y(x_.rows(), weight_.rows(), x_.precision());
    forward(bias, y);
    return y;
  }

  // Adds to the gradients of the weight, at `place`, and of the bias after it.
  void learn(const Operand& dy, Gradients& d, std::size_t place) const {
    if (d.wanted(place + 1)) kernels::add_column_sums(dy, data(d.sum(place + 1)));
    if (d.wanted(place)) kernels::add_weight_gradient(dy, x_, view(d.sum(place)));
  }
  void back(const Operand& dy, const Operand& dx, bool add = false) const {
    kernels::project_back(dy, weight_, dx, add);
  }
  // Both, for x at `place`, and its weight and bias after it.
  void backward(const Operand& dy, Gradients& d, std::size_t place) const {
    learn(dy, d, place + 1);
    if (const auto [dx, add] = d.target(place); dx.defined()) back(dy, view(dx), add);
  }

 private:
  Operand x_;
  Operand weight_;
};

Tensor to_one_column(const Tensor& x, const Tensor& weight, const Tensor& bias) {
  const auto y = fresh({x.size(0), 1});
  kernels::vector_product(view(x), data(weight), bias.defined() ? *data(bias) : 0, data(y));
  return record({x, weight, bias}, y, [x, weight](const Tensor& dy, Gradients& d) {
    const auto [dx, add] = d.target(0);
    kernels::vector_product_back(view(x), data(weight), data(dy), view(dx), add,
                                 d.wanted(1) ? data(d.sum(1)) : nullptr);
    if (d.wanted(2)) *data(d.sum(2)) += std::reduce(data(dy), data(dy) + dy.numel());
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

}  // namespace

Tensor Fused::linear(const Tensor& x, const Tensor& weight, const Tensor& bias) const {
  if (weight.size(0) == 1) return to_one_column(x, weight, bias);
  const auto precision = precision_for(weight, precision_);
  const Product product({view(x), precision}, weight);
  const auto y = fresh({x.size(0), weight.size(0)});
  product.forward(bias, view(y));
  return record({x, weight, bias}, y, [=](const Tensor& dy, Gradients& d) {
    product.backward({view(dy), precision}, d, 0);
  });
}

Tensor Fused::typed_linear(const Tensor& x, const Tensor& matrices, const Links& type) const {
  const ByType types(type, matrices.size(0));
  const auto sorted = types.sort(x);
  const auto y = fresh({x.size(0), matrices.size(1)});
  types.for_each([&](auto part, auto matrix) {
    kernels::project(part(sorted), matrix(matrices), nullptr, part(y));
  });
  return record({x, matrices}, types.unsort(y), [=](const Tensor& unsorted_dy, Gradients& d) {
    const auto dy = types.sort(unsorted_dy);
    const auto dx = fresh(sorted.sizes());
    types.for_each([&](auto part, auto matrix) {
      kernels::project_back(part(dy), matrix(matrices), part(dx));
      kernels::add_weight_gradient(part(dy), part(sorted), matrix(d.sum(1)));
    });
    d.give(0, types.unsort(dx));
  });
}

Tensor Fused::gru(const Tensor& input, const Term& state, const GruWeights& weights) const {
  const auto& h = state.rows;
  const auto width = h.size(1);
  const auto precision = precision_for(weights.input, precision_);
  const Product of_state({view(h), precision}, weights.hidden);
  const Product of_input({view(input), precision}, weights.input);
  const kernels::Gru cell{of_input.forward(weights.input_bias),
                          of_state.forward(weights.hidden_bias), view(h), view(state.links)};

  const auto y = fresh({input.size(0), width});
  std::optional<Product> of_reset;
  if (weights.candidate.defined()) {
    const Operand reset(input.size(0), width, precision);
    kernels::gru_reset(cell, reset);
    of_reset.emplace(reset, weights.candidate);
    kernels::gru_update(cell, of_reset->forward(weights.candidate_bias), view(y));
  } else {
    kernels::gru(cell, view(y));
  }

  enum Place { kInput = 0, kState = 3, kCandidate = 6 };
  const auto backward = [=](const Tensor& dy, Gradients& d) {
    const auto dhidden = zeroed({cell.hidden.rows(), cell.hidden.width()});
    const kernels::GruGradients sums{view(d.sum(kState)), view(dhidden)};
    if (of_reset) {
      kernels::gru_update_back(cell, view(dy), sums);
      const auto drecurrent = cell.gates.columns(2 * width, width);
      const Operand dreset(dy.size(0), width, precision);
      of_reset->learn(drecurrent, d, kCandidate);
      of_reset->back(drecurrent, dreset);
      kernels::gru_reset_back(cell, dreset, sums);
    } else {
      kernels::gru_back(cell, view(dy), sums);
    }
    of_state.backward({view(dhidden), precision}, d, kState);
    of_input.backward(cell.gates, d, kInput);
  };
  return record({input, weights.input, weights.input_bias, h, weights.hidden, weights.hidden_bias,
                 weights.candidate, weights.candidate_bias},
                y, backward);
}

}  // namespace mogat::ops
