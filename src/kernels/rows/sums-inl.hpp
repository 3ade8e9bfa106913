// Weighted sums of the rows that each row reads.

inline void sum(Terms terms, Finish finish, Out y) {
  const Dropout dropout(finish);
  for_rows(y.rows, y.width, MOGAT_KERNEL(std::int64_t r, Row& row) {
    MOGAT_UNROLL
    for (std::size_t i = 0; i < terms.each.size(); ++i) {
      if (i == terms.count) break;
      const auto& [rows, links] = terms.each[i];
      if (links.offsets == nullptr) {
        row.gather(rows[r], 1);
        continue;
      }
      for (auto e = links.offsets[r], last = links.offsets[r + 1]; e < last; ++e) {
        row.gather(rows[links.index[e]], links.weight[e]);
      }
    }
    const auto counter = dropout.counter(r * y.width);
    row.each_gathered([&](auto at, V total) MOGAT_LANES {
      at.set(y[r], dropout(activate(finish.activation, total), counter, at.first));
    });
  });
}

inline void finish_back(In y, In dy, Finish finish, Out dsum, bool add) {
  const Dropout dropout(finish);
  for_rows(y.rows, y.width, MOGAT_KERNEL(std::int64_t r, Row& row) {
    const V kept = all(1 - finish.dropout);
    const auto counter = dropout.counter(r * y.width);
    row.each([&](auto at) MOGAT_LANES {
      const V gradient = at(dy[r]) * slope(finish.activation, at(y[r]) * kept);
      at.set(dsum[r], dropout(gradient, counter, at.first) + (add ? at(dsum[r]) : all(0)));
    });
  });
}

inline void scatter_add(In from, Links links, Out to) {
  for_rows(links.entries, from.width, MOGAT_KERNEL(std::int64_t e, Row& row) {
    if (e >= links.offsets[links.rows]) return;  // padding
    const float* const source = from[links.owner[e]];
    float* const target = to[links.index[e]];
    const V weight = all(links.weight[e]);
    row.each([&](auto at) MOGAT_LANES { at.scatter(target, weight * at(source)); });
  });
}
