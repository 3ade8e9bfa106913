#include "ops/fused/fused.hpp"

#include "ops/tape.hpp"

namespace mogat::ops {

kernels::Out view(const Tensor& x) {
  if (!x.defined()) return {};
  TORCH_CHECK(x.is_contiguous(), "a fused operation was given a strided tensor ", x.sizes());
  if (x.dim() == 1) return {data(x), 1, x.size(0), 0};
  return {data(x), x.numel() / x.size(-1), x.size(-1)};
}

kernels::Links view(const Links* links) {
  if (links == nullptr) return {};
  return {links->offsets.data_ptr<int>(),
          links->owner.data_ptr<int>(),
          links->index.data_ptr<int>(),
          data(links->count),
          links->rows(),
          links->entries()};
}

Normalised Fused::normalise(const Tensor& x, const Tensor& tally, const Tensor& scale,
                            const Tensor& shift, Group* group) const {
  if (group != nullptr) return Twins::normalise(x, tally, scale, shift, group);
  Normalised y{fresh(x.sizes()), zeroed(scale.sizes()), zeroed(scale.sizes()), tally.sum()};
  const auto share = tally.div(y.items);
  const auto norm = [=, mean = y.mean, variance = y.variance] {
    return kernels::Norm{view(x), data(share), data(scale), data(mean), data(variance)};
  };
  run_->normalise(norm(), data(shift), view(y.rows));
  y.rows = record({x, scale, shift}, y.rows, [=, this](const Tensor& dy, Gradients& d) {
    const auto dx = fresh(dy.sizes());
    const auto dscale = zeroed(scale.sizes());
    const auto dshift = zeroed(scale.sizes());
    run_->normalise_back(norm(), view(dy), view(dx), data(dscale), data(dshift));
    d.give(0, dx);
    d.give(1, dscale);
    d.give(2, dshift);
  });
  return y;
}

void Fused::adam(const AdamState& state, const Tensor& rates, double decay) const {
  run_->adam({data(state.values), data(state.gradient), data(state.first), data(state.second),
              state.values.numel(), data(rates), static_cast<float>(decay)});
}

}  // namespace mogat::ops
