// A GRU between its matrix products.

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
  MOGAT_INLINE V open(auto at) const {
    const V gate = sigmoid(at(reset) + at(hidden));
    at.set(update, sigmoid(at(update) + at(hidden + width)));
    at.set(reset, gate);
    return gate;
  }

  MOGAT_INLINE V blend(auto at, V recurrent) const {
    const V next = tanh(at(candidate) + recurrent);
    at.set(candidate, next);
    return mul_add(at(update), at(state) - next, next);
  }

  // Returns the gradient of `recurrent`.
  MOGAT_INLINE V blend_back(auto at, V dy, GruGradients d) const {
    const V gate = at(update);
    const V next = at(candidate);
    const V dgate = dy * (at(state) - next) * sigmoid_slope(gate);
    const V dnext = dy * (all(1) - gate) * tanh_slope(next);
    at.set(update, dgate);
    at.set(candidate, dnext);
    at.scatter(d.state[own], dy * gate);
    at.scatter(d.hidden[own] + width, dgate);
    return dnext;
  }

  // Given the gradient of reset * scaled, returns that of `scaled`.
  MOGAT_INLINE V open_back(auto at, V scaled, V dproduct, GruGradients d) const {
    const V gate = at(reset);
    const V dgate = dproduct * scaled * sigmoid_slope(gate);
    at.set(reset, dgate);
    at.scatter(d.hidden[own], dgate);
    return dproduct * gate;
  }

  MOGAT_INLINE T* row_of(Matrix matrix, std::int64_t r) const { return matrix.view<T>()[r]; }
};

template <class T, class Body>
void for_gates_of(Gru gru, Body body) {
  const auto gates = gru.gates.view<T>();
  const auto hidden = gru.hidden.view<T>();
  const auto width = gru.state.width;
  for_rows(gates.rows, width, MOGAT_KERNEL(std::int64_t r, Row& row) {
    const auto own = gru.self.only(r);
    const Cell<T> cell{
        gates[r], gates[r] + width, gates[r] + 2 * width, hidden[own], gru.state[own], width, own};
    row.each([&](auto at) MOGAT_LANES { body(r, cell, at); });
  });
}

// Calls body(row, cell, columns).
template <class Body>
void for_gates(Gru gru, Body body) {
  gru.gates.rounded ? for_gates_of<Bf16>(gru, body) : for_gates_of<float>(gru, body);
}

inline void gru(Gru gru, Out y) {
  for_gates(gru, MOGAT_KERNEL(std::int64_t r, const auto& cell, auto at) {
    at.set(y[r], cell.blend(at, cell.open(at) * at(cell.hidden + 2 * cell.width)));
  });
}

inline void gru_back(Gru gru, In dy, GruGradients d) {
  for_gates(gru, MOGAT_KERNEL(std::int64_t r, const auto& cell, auto at) {
    const auto third = 2 * cell.width;
    const V drecurrent = cell.blend_back(at, at(dy[r]), d);
    at.scatter(d.hidden[cell.own] + third,
               cell.open_back(at, at(cell.hidden + third), drecurrent, d));
  });
}

inline void gru_reset(Gru gru, Matrix reset) {
  for_gates(gru, MOGAT_KERNEL(std::int64_t r, const auto& cell, auto at) {
    at.set(cell.row_of(reset, r), cell.open(at) * at(cell.state));
  });
}

inline void gru_update(Gru gru, Matrix recurrent, Out y) {
  for_gates(gru, MOGAT_KERNEL(std::int64_t r, const auto& cell, auto at) {
    at.set(y[r], cell.blend(at, at(cell.row_of(recurrent, r))));
  });
}

inline void gru_update_back(Gru gru, In dy, GruGradients d) {
  for_gates(gru, MOGAT_KERNEL(std::int64_t r, const auto& cell, auto at) { cell.blend_back(at, at(dy[r]), d); });
}

inline void gru_reset_back(Gru gru, Matrix dreset, GruGradients d) {
  for_gates(gru, MOGAT_KERNEL(std::int64_t r, const auto& cell, auto at) {
    at.scatter(d.state[cell.own],
               cell.open_back(at, at(cell.state), at(cell.row_of(dreset, r)), d));
  });
}
