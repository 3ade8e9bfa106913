#pragma once

#include <cstddef>
#include <vector>

// A network says once what its layers read: a Plan. Two items whose inputs are equal have equal
// states, so wiring molecules to the plan can give them one row (graph/wiring.hpp).
namespace mogat {

// What the rows of a level stand for. Bonds are directed, and pairs are ordered pairs of atoms,
// an atom with itself among them.
enum class Items { molecules, atoms, bonds, pairs };

// The items that an item reads.
enum class Via {
  self,        // any item: itself
  source,      // a bond or pair u->v: the atom u
  target,      // a bond or pair u->v: the atom v
  members,     // a molecule: its atoms
  neighbours,  // an atom: the atoms bonded to it
  incoming,    // an atom v: the bonds u->v
  partners,    // an atom v: the pairs u->v
  upstream,    // a bond u->v: the bonds w->u, but for v->u
};

// Whether every item reads exactly one.
constexpr bool is_single(Via via) {
  return via == Via::self || via == Via::source || via == Via::target;
}

enum LevelId : std::size_t { kMolecules, kAtomTypes, kBondTypes, kPairTypes };
enum LinkId : std::size_t {};

class Plan {
 public:
  struct Link {
    LevelId from;
    Via via;
    LevelId to;

    bool operator==(const Link&) const = default;
  };

  LevelId add_level(Items items);
  // A level reads levels that were added before it. kMolecules is above them all.
  LinkId link(LevelId from, Via via, LevelId to);
  LinkId members(LevelId atoms) { return link(kMolecules, Via::members, atoms); }
  // Gives each molecule its descriptors as features.
  void read_descriptors() { reads_descriptors_ = true; }

  bool reads_descriptors() const { return reads_descriptors_; }
  // 0 for a level whose rows have no features.
  int feature_width(LevelId level) const;
  const std::vector<Items>& levels() const { return levels_; }
  const std::vector<Link>& links() const { return links_; }
  std::vector<LinkId> links_from(LevelId level) const;
  // kMolecules and each level that is read, every one after all that it reads.
  std::vector<LevelId> bottom_up() const;

 private:
  std::vector<Items> levels_ = {Items::molecules, Items::atoms, Items::bonds, Items::pairs};
  std::vector<Link> links_;
  bool reads_descriptors_ = false;
};

inline constexpr int kPairFeatures = 17;  // the bond's, then "within k bonds" for k = 1 to 7

}  // namespace mogat
