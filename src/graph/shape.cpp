#include "graph/shape.hpp"

#include <algorithm>
#include <bit>
#include <functional>

namespace mogat {

Shape Shape::of(const Wiring& wiring) {
  Shape shape;
  for (const auto& level : wiring.levels) shape.rows.push_back(std::max(level.rows, 1));
  for (const auto& links : wiring.links) shape.entries.push_back(std::ssize(links.index));
  return shape;
}

bool Shape::holds(const Shape& other) const {
  return std::ranges::equal(rows, other.rows, std::greater_equal{}) &&
         std::ranges::equal(entries, other.entries, std::greater_equal{});
}

Shape Shape::rounded() const {
  Shape shape = *this;
  for (auto& count : shape.rows) {
    const auto power = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(count)));
    const auto step = std::max<std::int64_t>(power / 32, 4);
    count = (count + step - 1) / step * step;
  }
  return shape;
}

Shape Shape::grown_to(const Shape& other) const {
  const auto roomy = [](std::int64_t have, std::int64_t need) {
    return std::max(have, need + need / 8 + 8);
  };
  Shape shape = *this;
  std::ranges::transform(rows, other.rows, shape.rows.begin(), roomy);
  std::ranges::transform(entries, other.entries, shape.entries.begin(), roomy);
  return shape;
}

}  // namespace mogat
