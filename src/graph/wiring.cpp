#include "graph/wiring.hpp"

#include <algorithm>
#include <bit>

#include "graph/interner.hpp"
#include "graph/topology.hpp"

namespace mogat {
namespace {

class Wirer {
 public:
  Wirer(const Plan& plan, Sharing sharing)
      : plan_(plan),
        sharing_(sharing),
        order_(plan.bottom_up()),
        levels_(plan.levels().size()),
        wiring_(plan) {
    for (const auto level : order_) levels_[level].links = plan.links_from(level);
  }

  void add(const Molecule& molecule) {
    topology_.assign(molecule);
    for (int i = 0; i < plan_.feature_width(kMolecules); ++i) {
      wiring_.levels[kMolecules].features.push_back(molecule.descriptors.at(i));
    }
    for (const auto level : order_) {
      levels_[level].rows.clear();
      if (level == kAtomTypes) {
        for (const auto& atom : molecule.atoms) add_type(level, atom);
      } else if (level == kBondTypes) {
        for (std::size_t i = 0; i < 2 * molecule.bonds.size(); ++i) {
          add_type(level, molecule.bonds[i / 2].type);
        }
      } else if (level == kPairTypes) {
        for (const auto& pair : topology_.pair_types()) add_type(level, pair);
      } else {
        const int items = topology_.count(plan_.levels()[level]);
        for (int item = 0; item < items; ++item) add_item(level, item);
      }
    }
  }

  // The row of each item of the last molecule.
  const std::vector<std::int32_t>& rows(LevelId level) const { return levels_[level].rows; }
  Wiring take() && { return std::move(wiring_); }

 private:
  struct Level {
    std::vector<LinkId> links;
    Interner interner;
    std::vector<std::int32_t> rows;
  };

  // Gives the next item the row of `key`, and tells whether that row is new.
  bool assign_row(LevelId level, Interner::Key key) {
    auto& known = wiring_.levels[level].rows;
    const bool shared = sharing_ == Sharing::environments && level != kMolecules;
    const auto row = shared ? levels_[level].interner.intern(key) : known;
    levels_[level].rows.push_back(row);
    if (row < known) return false;
    ++known;
    return true;
  }

  template <class Type>
  void add_type(LevelId level, const Type& type) {
    if (!assign_row(level, std::bit_cast<std::array<std::int32_t, sizeof(Type) / 4>>(type))) return;
    auto& features = wiring_.levels[level].features;
    for (const float feature : type.features()) features.push_back(feature);
  }

  // The key is, for each link, the sorted rows that the item reads, then kEnd.
  void add_item(LevelId level, int item) {
    constexpr std::int32_t kEnd = -1;
    key_.clear();
    for (const auto id : levels_[level].links) {
      const auto& link = plan_.links()[id];
      const auto& below = levels_[link.to].rows;
      const auto start = std::ssize(key_);
      topology_.follow(plan_.levels()[level], item, link.via,
                       [&](int other) { key_.push_back(below[other]); });
      std::sort(key_.begin() + start, key_.end());
      key_.push_back(kEnd);
    }
    if (!assign_row(level, key_)) return;

    auto word = key_.begin();
    for (const auto id : levels_[level].links) {
      auto& links = wiring_.links[id];
      for (auto previous = kEnd; *word != kEnd; previous = *word++) {
        if (*word != previous) {
          links.index.push_back(*word);
          links.count.push_back(0);
        }
        ++links.count.back();
      }
      ++word;
      links.end_row();
    }
  }

  const Plan& plan_;
  Sharing sharing_;
  std::vector<LevelId> order_;
  std::vector<Level> levels_;
  Wiring wiring_;
  Topology topology_;
  std::vector<std::int32_t> key_;
};

}  // namespace

Wiring wire(const Plan& plan, const Molecules& molecules, Sharing sharing) {
  Wirer wirer(plan, sharing);
  for (const auto* molecule : molecules) wirer.add(*molecule);
  return std::move(wirer).take();
}

}  // namespace mogat
