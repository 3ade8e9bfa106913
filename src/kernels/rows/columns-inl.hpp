// Sums down the columns of a matrix, and the linear map to one column.

// Calls body(first, last, row) for runs of kRowsAtOnce rows, so that a sum is stored seldom.
template <class Body>
void for_runs(std::int64_t rows, std::int64_t width, Body body) {
  for_rows((rows + kRowsAtOnce - 1) / kRowsAtOnce, width,
           MOGAT_KERNEL(std::int64_t run, Row& row) {
    body(run * kRowsAtOnce, std::min((run + 1) * kRowsAtOnce, rows), row);
  });
}

// Adds cell(r, at), summed over the rows, to `sums`.
template <class Cell>
void add_down(std::int64_t rows, std::int64_t width, float* sums, Cell cell) {
  for_runs(rows, width, MOGAT_KERNEL(std::int64_t first, std::int64_t last, Row& row) {
    row.each([&](auto at) MOGAT_LANES {
      V total = all(0);
      for (auto r = first; r < last; ++r) total += cell(r, at);
      at.scatter(sums, total);
    });
  });
}

template <class T>
void add_columns(View<T> x, float* sums) {
  add_down(x.rows, x.width, sums, MOGAT_KERNEL(std::int64_t r, auto at) { return at(x[r]); });
}

inline void add_column_sums(Matrix x, float* sums) {
  x.rounded ? add_columns(x.view<Bf16>(), sums) : add_columns(x.view<float>(), sums);
}

inline void vector_product(In x, const float* weight, const float* bias, float* y) {
  for (std::int64_t r = 0; r < x.rows; ++r) {
    y[r] = dot(x[r], weight, x.width) + (bias != nullptr ? *bias : 0);
  }
}

inline void vector_product_back(In x, const float* weight, const float* dy, Out dx, bool add,
                                float* dweight, float* dbias) {
  for_runs(x.rows, x.width, MOGAT_KERNEL(std::int64_t first, std::int64_t last, Row& row) {
    row.each([&](auto at) MOGAT_LANES {
      V total = all(0);
      for (auto r = first; r < last; ++r) total += all(dy[r]) * at(x[r]);
      if (dweight != nullptr) at.scatter(dweight, total);
      if (dx.data == nullptr) return;
      const V weights = at(weight);
      for (auto r = first; r < last; ++r) {
        at.set(dx[r], all(dy[r]) * weights + (add ? at(dx[r]) : all(0)));
      }
    });
    if (dbias == nullptr) return;
    float total = 0;
    for (auto r = first; r < last; ++r) total += dy[r];
    *dbias += total;
  });
}
