#pragma once

#include <cstdint>
#include <vector>

#include "graph/wiring.hpp"

namespace mogat {

// The room that a batch is given. What the wiring does not fill is padding, which has count zero
// and so changes no prediction, statistic or gradient.
struct Shape {
  std::vector<std::int64_t> rows;     // by LevelId; at least 1, so that padding has a row to read
  std::vector<std::int64_t> entries;  // by LinkId; a single link has one for each row instead

  static Shape of(const Wiring& wiring);

  bool holds(const Shape& other) const;
  // Rows rounded up by at most 3%, so that the shapes of matrix products repeat.
  Shape rounded() const;
  // Holds both shapes with room to spare, so that a few shapes serve a whole fit.
  Shape grown_to(const Shape& other) const;

  bool operator==(const Shape&) const = default;
};

}  // namespace mogat
