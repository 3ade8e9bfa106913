#include "ops/ops.hpp"

#include <stdexcept>
#include <utility>

#include "core/random.hpp"
#include "ops/backend.hpp"

namespace mogat::ops {
namespace {

thread_local Pass* innermost = nullptr;

const Backend& metered(std::int64_t multiply_adds) {
  Pass::current().meter(multiply_adds);
  return Pass::current().backend();
}

}  // namespace

Pass::Pass(const Backend& backend, Tensor dropout_key, Group* group)
    : backend_(backend),
      dropout_key_(std::move(dropout_key)),
      group_(group),
      outer_(std::exchange(innermost, this)) {}

Pass::~Pass() { innermost = outer_; }

Pass& Pass::current() {
  if (innermost == nullptr) throw std::logic_error("an operation ran outside an ops::Pass");
  return *innermost;
}

Dropout Pass::draw_dropout(double rate) {
  if (!training() || rate == 0) return {};
  return {rate, dropout_key_, static_cast<std::uint32_t>(mix(++site_))};
}

Tensor linear(const Tensor& x, const Tensor& weight, const Tensor& bias) {
  return metered(x.size(0) * weight.numel()).linear(x, weight, bias);
}

Tensor typed_linear(const Tensor& x, const Tensor& matrices, const Links& type) {
  return metered(x.numel() * matrices.size(1)).typed_linear(x, matrices, type);
}

Tensor batched_product(const Tensor& a, const Tensor& b) {
  Pass::current().meter(a.numel() * b.size(2));
  // bmm would call BLAS once for each of these tiny matrices.
  return a.unsqueeze(3).mul(b.unsqueeze(1)).sum(2);
}

Tensor combine(const std::vector<Term>& terms, Activation activation, double dropout) {
  const auto mask = Pass::current().draw_dropout(dropout);
  const bool plain = terms.size() == 1 && terms[0].links == nullptr;
  if (plain && activation == Activation::none && mask.rate == 0) return terms[0].rows;
  return Pass::current().backend().combine(terms, activation, mask);
}

Attended attend(const Scores& scores, const Tensor& values, const Links& links,
                Activation activation) {
  const auto sums = links.entries() * values.size(1);
  return metered(scores.queries.defined() ? 2 * sums : sums)
      .attend(scores, values, links, activation);
}

Tensor gru(const Tensor& input, const Term& state, const GruWeights& weights) {
  const auto candidate = weights.candidate.defined() ? weights.candidate.numel() : 0;
  return metered(input.size(0) * (weights.input.numel() + candidate) +
                 state.rows.size(0) * weights.hidden.numel())
      .gru(input, state, weights);
}

Tensor maximum(const Tensor& x, const Links& links) { return metered(0).maximum(x, links); }

Tensor histogram(const Tensor& x, const Links& links) { return metered(0).histogram(x, links); }

Normalised normalise(const Tensor& x, const Tensor& tally, const Tensor& scale,
                     const Tensor& shift) {
  return metered(0).normalise(x, tally, scale, shift, Pass::current().group());
}

}  // namespace mogat::ops
