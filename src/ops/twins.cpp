#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/elu.h>
#include <ATen/ops/leaky_relu.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/stack.h>

#include "ops/backend.hpp"
#include "ops/tape.hpp"

namespace mogat::ops {
namespace {

Tensor activate(const Tensor& x, Activation activation) {
  switch (activation) {
    case Activation::none:
      break;
    case Activation::relu:
      return x.relu();
    case Activation::leaky_relu:
      return at::leaky_relu(x, kLeakySlope);
    case Activation::elu:
      return at::elu(x);
    case Activation::tanh:
      return x.tanh();
    case Activation::sigmoid:
      return x.sigmoid();
  }
  return x;
}

Tensor drop(const Tensor& x, const Dropout& dropout) {
  if (dropout.rate == 0) return x;
  constexpr std::int64_t kLow32 = 0xffffffff;
  const std::int64_t site = dropout.site;
  auto hash =
      (at::arange(site, site + x.numel(), x.options().dtype(at::kLong)) + dropout.key) & kLow32;
  for (const std::int64_t multiplier : kDropoutMultipliers) {
    hash = (hash.bitwise_xor(hash.bitwise_right_shift(kDropoutShift)) * multiplier) & kLow32;
  }
  const auto kept = hash.bitwise_right_shift(8) >= dropout_threshold(dropout.rate);
  return x * kept.view_as(x) / (1 - dropout.rate);
}

// x [entries, width] -> [rows, width]
Tensor sum_by_owner(const Tensor& x, const Links& links) {
  return x.new_zeros({links.rows(), x.size(1)}).index_add(0, links.owner, x);
}

// x [entries, width] -> [rows, width], with -infinity for a row that reads nothing
Tensor max_by_owner(const Tensor& x, const Links& links) {
  const auto real = x.masked_fill(links.count.unsqueeze(1) == 0, -HUGE_VAL);
  const auto owners = links.owner.to(at::kLong).unsqueeze(1).expand_as(x);
  return x.new_full({links.rows(), x.size(1)}, -HUGE_VAL).scatter_reduce(0, owners, real, "amax");
}

Tensor evaluate(const Term& term) {
  if (term.links == nullptr) return term.rows;
  auto read = term.rows.index_select(0, term.links->index);
  if (term.links->single) return read;
  return sum_by_owner(read * term.links->count.unsqueeze(1), *term.links);
}

// Every rank's loss depends on the sum, so its gradient is summed too.
Tensor sum_over_ranks(const Tensor& x, Group* group) {
  if (group == nullptr) return x;
  const auto total = [group](const Tensor& part) {
    auto copy = part.detach().clone(at::MemoryFormat::Contiguous);
    group->sum(copy.data_ptr<float>(), copy.numel());
    return copy;
  };
  return record({x}, total(x), [total](const Tensor& dy, Gradients& d) { d.give(0, total(dy)); });
}

}  // namespace

const Backend& twins() {
  static const Twins backend;
  return backend;
}

Tensor Twins::linear(const Tensor& x, const Tensor& weight, const Tensor& bias) const {
  return at::linear(x, weight, bias);
}

Tensor Twins::typed_linear(const Tensor& x, const Tensor& matrices, const Links& type) const {
  const auto width = matrices.size(1);
  const auto by_every_type = at::linear(x, matrices.flatten(0, 1)).view({x.size(0), -1, width});
  const auto own = type.index.to(at::kLong).view({-1, 1, 1}).expand({-1, 1, width});
  return by_every_type.gather(1, own).squeeze(1);
}

Tensor Twins::combine(const std::vector<Term>& terms, Activation activation,
                      const Dropout& dropout) const {
  auto total = evaluate(terms[0]);
  for (std::size_t i = 1; i < terms.size(); ++i) total = total + evaluate(terms[i]);
  return drop(activate(total, activation), dropout);
}

Attended Twins::attend(const Scores& scores, const Tensor& values, const Links& links,
                       Activation activation) const {
  const auto owners = [&](const Tensor& x) { return x.index_select(0, links.owner); };
  auto read = values.index_select(0, links.index);
  const auto score = scores.queries.defined()
                         ? (owners(scores.queries) * read).sum(1, true)
                         : activate(owners(scores.own) + scores.theirs.index_select(0, links.index),
                                    Activation::leaky_relu);
  // The clamps act on padding alone.
  const auto lowered = (score - owners(max_by_owner(score.detach(), links))).clamp_max(1);
  const auto mass = lowered.exp() * links.count.unsqueeze(1);
  const auto weights = mass / owners(sum_by_owner(mass, links)).clamp_min(0.5);
  return {activate(sum_by_owner(weights * read, links), activation), weights.detach().squeeze(1)};
}

Tensor Twins::gru(const Tensor& input, const Term& state, const GruWeights& weights) const {
  const auto h = evaluate(state);
  const auto x = linear(input, weights.input, weights.input_bias).split(h.size(1), 1);
  const auto hidden = linear(state.rows, weights.hidden, weights.hidden_bias);
  const auto u = evaluate({hidden, state.links}).split(h.size(1), 1);
  const auto reset = (x[0] + u[0]).sigmoid();
  const auto update = (x[1] + u[1]).sigmoid();
  const auto recurrent = weights.candidate.defined()
                             ? linear(reset * h, weights.candidate, weights.candidate_bias)
                             : reset * u[2];
  return (x[2] + recurrent).tanh().lerp(h, update);
}

Tensor Twins::maximum(const Tensor& x, const Links& links) const {
  const auto most = max_by_owner(x.index_select(0, links.index), links);
  return most.masked_fill(most.isneginf(), 0);
}

Tensor Twins::histogram(const Tensor& x, const Links& links) const {
  std::vector<Tensor> exponents;
  exponents.reserve(kBumps.size());
  for (const auto [centre, width] : kBumps) {
    exponents.push_back((x - centre).square() * (-0.5 / (width * width)));
  }
  return evaluate({at::stack(exponents, 1).softmax(1).flatten(1), &links});
}

Normalised Twins::normalise(const Tensor& x, const Tensor& tally, const Tensor& scale,
                            const Tensor& shift, Group* group) const {
  const auto items = sum_over_ranks(tally.sum(), group);
  const auto share = (tally / items).unsqueeze(1);
  const auto mean = sum_over_ranks((x * share).sum(0), group);
  const auto centred = x - mean;
  const auto variance = sum_over_ranks((centred.square() * share).sum(0), group);
  return {shift.addcmul(centred, scale * (variance + kNormEpsilon).rsqrt()), mean.detach(),
          variance.detach(), items};
}

void Twins::adam(const AdamState& state, const Tensor& rates, double decay) const {
  state.gradient.add_(state.values, decay);
  state.first.lerp_(state.gradient, 1 - kAdamBeta1);
  state.second.mul_(kAdamBeta2).addcmul_(state.gradient, state.gradient, 1 - kAdamBeta2);
  state.values.addcdiv_(state.first * rates[0],
                        (state.second * rates[1]).sqrt_().add_(kAdamEpsilon), -1);
  state.gradient.zero_();
}

}  // namespace mogat::ops
