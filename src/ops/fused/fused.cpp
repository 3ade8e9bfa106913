#include "ops/fused/fused.hpp"

#include "kernels/kernels.hpp"
#include "kernels/product.hpp"
#include "ops/fastest.hpp"
#include "ops/tape.hpp"

namespace mogat::ops {

Precision fastest_precision() {
  static const auto precision = kernels::choose_instructions();
  return precision;
}

const Backend& fastest_backend(Precision precision) {
  static const Fused exact(Precision::fp32);
  static const Fused fast(fastest_precision());
  return precision == Precision::fp32 ? exact : fast;
}

std::string describe_fastest_backend() {
  fastest_precision();  // which settles the instruction set
  return kernels::product_library() + " and " + kernels::instruction_set() + " kernels";
}

kernels::Out view(const Tensor& x) {
  if (!x.defined()) return {};
  TORCH_CHECK(x.is_contiguous(), "a fused operation was given a strided tensor ", x.sizes());
  if (x.dim() == 1) return {data(x), 1, x.size(0), 0};
  return {data(x), x.numel() / x.size(-1), x.size(-1)};
}

kernels::Links view(const Links* links) {
  if (links == nullptr) return {};
  return {links->offsets.data_ptr<int>(), links->index.data_ptr<int>(), data(links->count)};
}

Normalised Fused::normalise(const Tensor& x, const Tensor& tally, const Tensor& scale,
                            const Tensor& shift, Group* group) const {
  if (group != nullptr) return Twins::normalise(x, tally, scale, shift, group);
  Normalised y{fresh(x.sizes()), fresh(scale.sizes()), fresh(scale.sizes()), tally.sum()};
  const auto share = tally.div(y.items);
  const auto norm = [=, mean = y.mean, variance = y.variance] {
    return kernels::Norm{view(x), data(share), data(scale), data(mean), data(variance)};
  };
  kernels::normalise(norm(), data(shift), view(y.rows));
  y.rows = record({x, scale, shift}, y.rows, [norm](const Tensor& dy, Gradients& d) {
    const auto dx = fresh(dy.sizes());
    kernels::normalise_back(norm(), view(dy), view(dx), data(d.sum(1)), data(d.sum(2)));
    d.give(0, dx);
  });
  return y;
}

void Fused::adam(const AdamState& state, const Tensor& rates, double decay) const {
  kernels::adam({data(state.values), data(state.gradient), data(state.first), data(state.second),
                 state.values.numel(), data(rates)[0], data(rates)[1], static_cast<float>(decay)});
}

}  // namespace mogat::ops
