#include "nn/layers.hpp"

#include <cmath>

#include "ops/backend.hpp"

namespace mogat::nn {

Tensor Scope::uniform(const std::string& name, std::vector<std::int64_t> shape, int fan_in) const {
  return parameters.add({prefix + name, std::move(shape), 0, 1 / std::sqrt(fan_in)});
}

Tensor Scope::constant(const std::string& name, int width, double value, bool trained) const {
  return parameters.add({prefix + name, {width}, value, 0, trained});
}

Linear::Linear(const Scope& scope, int in, int out, bool biased)
    : weight(scope.uniform("weight", {out, in}, in)),
      bias(biased ? scope.uniform("bias", {out}, in) : Tensor()) {}

JoinedLinear::JoinedLinear(const Scope& scope, int first, int second, int out, bool biased)
    : first_(scope.uniform("first", {out, first}, first + second)),
      second_(scope.uniform("second", {out, second}, first + second)),
      bias_(biased ? scope.uniform("bias", {out}, first + second) : Tensor()) {}

Gru::Gru(const Scope& scope, int width, Reset reset) {
  const auto add = [&](const char* name, int gates, Tensor& weight, Tensor& bias) {
    const Linear map(scope / name, width, gates * width);
    weight = map.weight;
    bias = map.bias;
  };
  add("input", 3, weights_.input, weights_.input_bias);
  add("hidden", reset == Reset::after ? 3 : 2, weights_.hidden, weights_.hidden_bias);
  if (reset == Reset::before) add("candidate", 1, weights_.candidate, weights_.candidate_bias);
}

BatchNorm::BatchNorm(const Scope& scope, int width)
    : scale_(scope.constant("scale", width, 1, true)),
      shift_(scope.constant("shift", width, 0, true)),
      mean_(scope.constant("mean", width, 0, false)),
      variance_(scope.constant("variance", width, 1, false)) {}

Tensor BatchNorm::operator()(const Tensor& x, const Tensor& tally) const {
  if (!ops::Pass::current().training()) {
    return shift_.addcmul(x.sub(mean_), scale_.mul(variance_.add(kNormEpsilon).rsqrt()));
  }
  constexpr double kMomentum = 0.1;
  const auto [rows, mean, variance, items] = ops::normalise(x, tally, scale_, shift_);
  mean_.lerp_(mean, kMomentum);
  variance_.lerp_(variance.mul(items.div(items.sub(1).clamp_min_(1))), kMomentum);
  return rows;
}

}  // namespace mogat::nn
