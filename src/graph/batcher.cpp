#include "graph/batcher.hpp"

#include <algorithm>

namespace mogat {

Batcher::Batcher(const Plan& plan, const Molecules& molecules)
    : plan_(plan),
      whole_(wire(plan, molecules)),
      batch_(plan),
      order_(plan.bottom_up()),
      levels_(plan.levels().size()) {
  std::ranges::reverse(order_);
  for (const auto id : order_) {
    levels_[id].links = plan.links_from(id);
    levels_[id].place.assign(whole_.levels[id].rows, -1);
  }
}

const Wiring& Batcher::select(std::span<const std::int32_t> molecules) {
  levels_[kMolecules].chosen.assign(molecules.begin(), molecules.end());
  for (const auto id : order_) {
    auto& level = levels_[id];
    for (const auto link : level.links) select_links(link, level.chosen);

    auto& [rows, features] = batch_.levels[id];
    rows = static_cast<std::int32_t>(level.chosen.size());
    features.clear();
    const std::ptrdiff_t width = plan_.feature_width(id);
    for (const auto row : level.chosen) {
      const auto first = whole_.levels[id].features.begin() + row * width;
      features.insert(features.end(), first, first + width);
      level.place[row] = -1;
    }
    level.chosen.clear();
  }
  return batch_;
}

void Batcher::select_links(LinkId id, const std::vector<std::int32_t>& rows) {
  const auto& from = whole_.links[id];
  auto& to = batch_.links[id];
  auto& below = levels_[plan_.links()[id].to];

  to.offsets.resize(1);
  for (const auto row : rows) {
    to.offsets.push_back(to.offsets.back() + from.offsets[row + 1] - from.offsets[row]);
  }
  to.index.resize(to.offsets.back());
  to.count.resize(to.offsets.back());

  std::size_t next = 0;
  for (const auto row : rows) {
    for (auto e = from.offsets[row]; e < from.offsets[row + 1]; ++e, ++next) {
      auto& place = below.place[from.index[e]];
      if (place < 0) {
        place = static_cast<std::int32_t>(below.chosen.size());
        below.chosen.push_back(from.index[e]);
      }
      to.index[next] = place;
      to.count[next] = from.count[e];
    }
  }
}

}  // namespace mogat
