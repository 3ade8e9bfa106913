#include "graph/plan.hpp"

#include <algorithm>
#include <stdexcept>

#include "graph/molecule.hpp"

namespace mogat {
namespace {

bool leads(Items from, Via via, Items to) {
  switch (via) {
    case Via::self:
      return from == to;
    case Via::source:
    case Via::target:
      return (from == Items::bonds || from == Items::pairs) && to == Items::atoms;
    case Via::members:
      return from == Items::molecules && to == Items::atoms;
    case Via::neighbours:
      return from == Items::atoms && to == Items::atoms;
    case Via::incoming:
      return from == Items::atoms && to == Items::bonds;
    case Via::partners:
      return from == Items::atoms && to == Items::pairs;
    case Via::upstream:
      return from == Items::bonds && to == Items::bonds;
  }
  return false;
}

}  // namespace

LevelId Plan::add_level(Items items) {
  levels_.push_back(items);
  return LevelId{levels_.size() - 1};
}

LinkId Plan::link(LevelId from, Via via, LevelId to) {
  const bool downward = to != kMolecules && (from == kMolecules || from > std::max(to, kPairTypes));
  if (!downward || !leads(levels_.at(from), via, levels_.at(to))) {
    throw std::logic_error("Plan::link: the first level cannot read the second in this way");
  }
  const Link link{from, via, to};
  const auto place = static_cast<std::size_t>(std::ranges::find(links_, link) - links_.begin());
  if (place == links_.size()) links_.push_back(link);
  return LinkId{place};
}

std::vector<LinkId> Plan::links_from(LevelId level) const {
  std::vector<LinkId> result;
  for (std::size_t i = 0; i < links_.size(); ++i) {
    if (links_[i].from == level) result.push_back(LinkId{i});
  }
  return result;
}

std::vector<LevelId> Plan::bottom_up() const {
  std::vector<LevelId> result;
  for (std::size_t i = kAtomTypes; i < levels_.size(); ++i) {
    if (std::ranges::contains(links_, LevelId{i}, &Link::to)) result.push_back(LevelId{i});
  }
  result.push_back(kMolecules);
  return result;
}

int Plan::feature_width(LevelId level) const {
  if (level == kMolecules) return reads_descriptors_ ? kDescriptors : 0;
  if (level == kAtomTypes) return kAtomFeatures;
  if (level == kBondTypes) return kBondFeatures;
  return level == kPairTypes ? kPairFeatures : 0;
}

}  // namespace mogat
