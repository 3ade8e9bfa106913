#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gru.cpp"
#include <hwy/foreach_target.h>

#include "kernels/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace mogat::kernels::HWY_NAMESPACE {

// The arithmetic on one row, whose gates are stored as T.
template <class T>
struct Cell {
  T* reset;
  T* update;
  T* candidate;
  const T* hidden;
  const float* state;
  std::int64_t width;
  std::int64_t own;  // the row of the state

  // Opens the reset and update gates, and returns the first.
  HWY_INLINE V open(auto at) const {
    const V gate = sigmoid(at(reset) + at(hidden));
    at.set(update, sigmoid(at(update) + at(hidden + width)));
    at.set(reset, gate);
    return gate;
  }

  HWY_INLINE V blend(auto at, V recurrent) const {
    const V next = tanh(at(candidate) + recurrent);
    at.set(candidate, next);
    return hn::MulAdd(at(update), at(state) - next, next);
  }

  // Returns the gradient of `recurrent`.
  HWY_INLINE V blend_back(auto at, V dy, GruGradients d) const {
    const V gate = at(update);
    const V next = at(candidate);
    const V dgate = dy * (at(state) - next) * sigmoid_slope(gate);
    const V dnext = dy * (all(1) - gate) * tanh_slope(next);
    at.set(update, dgate);
    at.set(candidate, dnext);
    at.add(d.state[own], dy * gate);
    at.add(d.hidden[own] + width, dgate);
    return dnext;
  }

  // Given the gradient of reset * scaled, returns that of `scaled`.
  HWY_INLINE V open_back(auto at, V scaled, V dproduct, GruGradients d) const {
    const V gate = at(reset);
    const V dgate = dproduct * scaled * sigmoid_slope(gate);
    at.set(reset, dgate);
    at.add(d.hidden[own], dgate);
    return dproduct * gate;
  }

  HWY_INLINE T* row_of(const Operand& matrix, std::int64_t r) const { return matrix.view<T>()[r]; }
};

template <class T, class Body>
HWY_INLINE void for_cells_of(const Gru& gru, const Body& body) {
  const auto gates = gru.gates.view<T>();
  const auto hidden = gru.hidden.view<T>();
  const auto width = gru.state.width;
  for (std::int64_t r = 0; r < gates.rows; ++r) {
    const auto own = gru.self.only(r);
    const Cell<T> cell{
        gates[r], gates[r] + width, gates[r] + 2 * width, hidden[own], gru.state[own], width, own};
    for_columns(width, [&](auto at) MOGAT_LANES { body(r, cell, at); });
  }
}

// Calls body(row, cell, columns).
template <class Body>
HWY_INLINE void for_cells(const Gru& gru, const Body& body) {
  gru.gates.rounded() ? for_cells_of<Bf16>(gru, body) : for_cells_of<float>(gru, body);
}

void gru(const Gru& gru, Out y) {
  for_cells(gru, [y](auto r, const auto& cell, auto at) MOGAT_LANES {
    at.set(y[r], cell.blend(at, cell.open(at) * at(cell.hidden + 2 * cell.width)));
  });
}

void gru_back(const Gru& gru, In dy, GruGradients d) {
  for_cells(gru, [dy, d](auto r, const auto& cell, auto at) MOGAT_LANES {
    const auto third = 2 * cell.width;
    const V drecurrent = cell.blend_back(at, at(dy[r]), d);
    at.add(d.hidden[cell.own] + third, cell.open_back(at, at(cell.hidden + third), drecurrent, d));
  });
}

void gru_reset(const Gru& gru, const Operand& reset) {
  for_cells(gru, [&](auto r, const auto& cell, auto at) MOGAT_LANES {
    at.set(cell.row_of(reset, r), cell.open(at) * at(cell.state));
  });
}

void gru_update(const Gru& gru, const Operand& recurrent, Out y) {
  for_cells(gru, [&, y](auto r, const auto& cell, auto at)
                     MOGAT_LANES { at.set(y[r], cell.blend(at, at(cell.row_of(recurrent, r)))); });
}

void gru_update_back(const Gru& gru, In dy, GruGradients d) {
  for_cells(gru, [dy, d](auto r, const auto& cell, auto at)
                     MOGAT_LANES { cell.blend_back(at, at(dy[r]), d); });
}

void gru_reset_back(const Gru& gru, const Operand& dreset, GruGradients d) {
  for_cells(gru, [&, d](auto r, const auto& cell, auto at) MOGAT_LANES {
    at.add(d.state[cell.own], cell.open_back(at, at(cell.state), at(cell.row_of(dreset, r)), d));
  });
}

}  // namespace mogat::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mogat::kernels {

HWY_EXPORT(gru);
HWY_EXPORT(gru_back);
HWY_EXPORT(gru_reset);
HWY_EXPORT(gru_update);
HWY_EXPORT(gru_update_back);
HWY_EXPORT(gru_reset_back);

void gru(const Gru& gru, Out y) { HWY_DYNAMIC_DISPATCH(gru)(gru, y); }
void gru_back(const Gru& gru, In dy, GruGradients d) { HWY_DYNAMIC_DISPATCH(gru_back)(gru, dy, d); }
void gru_reset(const Gru& gru, const Operand& reset) {
  HWY_DYNAMIC_DISPATCH(gru_reset)(gru, reset);
}
void gru_update(const Gru& gru, const Operand& recurrent, Out y) {
  HWY_DYNAMIC_DISPATCH(gru_update)(gru, recurrent, y);
}
void gru_update_back(const Gru& gru, In dy, GruGradients d) {
  HWY_DYNAMIC_DISPATCH(gru_update_back)(gru, dy, d);
}
void gru_reset_back(const Gru& gru, const Operand& dreset, GruGradients d) {
  HWY_DYNAMIC_DISPATCH(gru_reset_back)(gru, dreset, d);
}

}  // namespace mogat::kernels
#endif
