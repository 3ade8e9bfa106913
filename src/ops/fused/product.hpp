#pragma once

#include "ops/fused/fused.hpp"
#include "ops/tape.hpp"

namespace mogat::ops {

// A matrix for products, which keeps its memory alive.
struct Operand : kernels::Matrix {
  Tensor memory;
};

// The three products of the linear map y = x W^T + b, in one precision.
class Multiplier {
 public:
  Multiplier(const kernels::Kernels& kernels, Precision precision, const Tensor& weight)
      : run_(&kernels),
        // Rounding a thin matrix costs more than it saves.
        precision_(std::min(weight.size(0), weight.size(1)) >= 48 ? precision : Precision::fp32),
        rounds_(precision_ == Precision::bf16) {}

  // Room alone.
  Operand room(std::int64_t rows, std::int64_t width) const {
    auto memory = fresh({rounds_ ? (rows * width + 1) / 2 : rows * width});
    return {{data(memory), rows, width, width, rounds_}, std::move(memory)};
  }
  // x itself, or a rounded copy.
  Operand operand(const Tensor& x) const {
    const auto exact = view(x);
    if (!rounds_) return {kernels::Matrix::of(exact), x};
    auto rounded = room(exact.rows, exact.width);
    run_->round_to_bf16(exact, rounded.view<kernels::Bf16>());
    return rounded;
  }

  using Matrix = kernels::Matrix;
  void project(Matrix x, Matrix weight, const float* bias, Matrix y) const {
    multiply({x, weight, y, false, true, bias, false});
  }
  void project_back(Matrix dy, Matrix weight, Matrix dx, bool add = false) const {
    multiply({dy, weight, dx, false, false, nullptr, add});
  }
  void add_weight_gradient(Matrix dy, Matrix x, Matrix dweight) const {
    multiply({dy, x, dweight, true, false, nullptr, true});
  }
  void add_bias_gradient(Matrix dy, float* dbias) const { run_->add_column_sums(dy, dbias); }

 private:
  void multiply(const kernels::Product& product) const {
    const bool in_int16 = precision_ == Precision::int16 && product.a.rows >= 48;
    (in_int16 ? run_->multiply_in_int16 : run_->multiply)(product);
  }

  const kernels::Kernels* run_;
  Precision precision_;
  bool rounds_;  // operands are kept rounded
};

inline kernels::Matrix exact(const Tensor& x) { return kernels::Matrix::of(view(x)); }

// y = x W^T + b, with what its backward pass needs.
class Product {
 public:
  Product(Multiplier multiplier, Operand x, const Tensor& weight)
      : by_(multiplier), x_(std::move(x)), weight_(by_.operand(weight)) {}

  void forward(const Tensor& bias, kernels::Matrix y) const {
    by_.project(x_, weight_, data(bias), y);
  }
  Operand forward(const Tensor& bias) const {
    auto y = by_.room(x_.rows, weight_.rows);
    forward(bias, y);
    return y;
  }

  // Adds to the gradients of the weight, at `place`, and of the bias after it.
  void learn(kernels::Matrix dy, Gradients& d, std::size_t place) const {
    if (d.wanted(place + 1)) by_.add_bias_gradient(dy, data(d.sum(place + 1)));
    if (d.wanted(place)) by_.add_weight_gradient(dy, x_, exact(d.sum(place)));
  }
  void back(kernels::Matrix dy, kernels::Matrix dx, bool add = false) const {
    by_.project_back(dy, weight_, dx, add);
  }
  // Both, for x at `place`, and its weight and bias after it.
  void backward(kernels::Matrix dy, Gradients& d, std::size_t place) const {
    learn(dy, d, place + 1);
    if (const auto [dx, add] = d.target(place); dx.defined()) back(dy, exact(dx), add);
  }

 private:
  Multiplier by_;
  Operand x_;
  Operand weight_;
};

}  // namespace mogat::ops
