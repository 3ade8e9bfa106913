#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gru.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mogat::kernels::HWY_NAMESPACE {

struct Gates {
  float* reset;
  float* update;
  float* candidate;
};

HWY_INLINE Gates gates_of(const Gru& gru, std::int64_t row) {
  float* const first = gru.gates[row];
  return {first, first + gru.state.width, first + 2 * gru.state.width};
}

void gru_reset(Gru gru, Out reset) {
  const auto width = gru.state.width;
  for (std::int64_t r = 0; r < gru.gates.rows; ++r) {
    const Gates gates = gates_of(gru, r);
    const auto own = gru.self.only(r);
    for_columns(width, [&](auto at) MOGAT_LANES {
      const V gate = sigmoid(at(gates.reset) + at(gru.hidden[own]));
      const V update = sigmoid(at(gates.update) + at(gru.hidden[own] + width));
      at.set(reset[r], gate * at(gru.to_reset[own]));
      at.set(gates.reset, gate);
      at.set(gates.update, update);
    });
  }
}

void gru_update(Gru gru, In recurrent, Out y) {
  for (std::int64_t r = 0; r < y.rows; ++r) {
    const Gates gates = gates_of(gru, r);
    const float* const state = gru.state[gru.self.only(r)];
    for_columns(y.width, [&](auto at) MOGAT_LANES {
      const V candidate = tanh(at(gates.candidate) + at(recurrent[r]));
      at.set(y[r], hn::MulAdd(at(gates.update), at(state) - candidate, candidate));
      at.set(gates.candidate, candidate);
    });
  }
}

void gru_update_back(Gru gru, In dy, Out dstate) {
  for (std::int64_t r = 0; r < dy.rows; ++r) {
    const Gates gates = gates_of(gru, r);
    const auto own = gru.self.only(r);
    for_columns(dy.width, [&](auto at) MOGAT_LANES {
      const V gradient = at(dy[r]);
      const V update = at(gates.update);
      const V candidate = at(gates.candidate);
      at.set(gates.update, gradient * (at(gru.state[own]) - candidate) * sigmoid_slope(update));
      at.set(gates.candidate, gradient * (all(1) - update) * tanh_slope(candidate));
      at.add(dstate[own], gradient * update);
    });
  }
}

void gru_reset_back(Gru gru, In dreset, Out dhidden, Out dto_reset) {
  const auto width = gru.state.width;
  for (std::int64_t r = 0; r < dreset.rows; ++r) {
    const Gates gates = gates_of(gru, r);
    const auto own = gru.self.only(r);
    for_columns(width, [&](auto at) MOGAT_LANES {
      const V gradient = at(dreset[r]);
      const V gate = at(gates.reset);
      const V dgate = gradient * at(gru.to_reset[own]) * sigmoid_slope(gate);
      at.add(dhidden[own] + width, at(gates.update));
      at.add(dhidden[own], dgate);
      at.add(dto_reset[own], gradient * gate);
      at.set(gates.reset, dgate);
    });
  }
}

}  // namespace mogat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mogat::kernels {

HWY_EXPORT(gru_reset);
HWY_EXPORT(gru_update);
HWY_EXPORT(gru_update_back);
HWY_EXPORT(gru_reset_back);

void gru_reset(const Gru& gru, Out reset) { HWY_DYNAMIC_DISPATCH(gru_reset)(gru, reset); }
void gru_update(const Gru& gru, In recurrent, Out y) {
  HWY_DYNAMIC_DISPATCH(gru_update)(gru, recurrent, y);
}
void gru_update_back(const Gru& gru, In dy, Out dstate) {
  HWY_DYNAMIC_DISPATCH(gru_update_back)(gru, dy, dstate);
}
void gru_reset_back(const Gru& gru, In dreset, Out dhidden, Out dto_reset) {
  HWY_DYNAMIC_DISPATCH(gru_reset_back)(gru, dreset, dhidden, dto_reset);
}

}  // namespace mogat::kernels
#endif
