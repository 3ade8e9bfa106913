#include "graph/symmetry.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>

namespace mogat {

std::vector<std::int32_t> symmetry_classes(const Molecule& molecule) {
  using Neighbours = std::vector<std::pair<BondType, std::int32_t>>;
  using Key = std::tuple<std::int32_t, AtomType, Neighbours>;
  std::vector<std::int32_t> classes(molecule.atoms.size());
  // Each round splits classes by their neighbours' classes, until none splits.
  for (std::size_t count = 0;;) {
    std::vector<Neighbours> neighbours(classes.size());
    for (const auto& [begin, end, type] : molecule.bonds) {
      neighbours[begin].emplace_back(type, classes[end]);
      neighbours[end].emplace_back(type, classes[begin]);
    }
    std::map<Key, std::vector<std::size_t>> members;
    for (std::size_t atom = 0; atom < classes.size(); ++atom) {
      std::ranges::sort(neighbours[atom]);
      members[{classes[atom], molecule.atoms[atom], std::move(neighbours[atom])}].push_back(atom);
    }
    if (members.size() == count) return classes;
    count = members.size();
    for (std::int32_t rank = 0; const auto& [key, atoms] : members) {
      for (const auto atom : atoms) classes[atom] = rank;
      ++rank;
    }
  }
}

SortedMolecule sort_atoms(const Molecule& molecule, const std::vector<std::int32_t>& classes) {
  std::vector<std::size_t> order(classes.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t atom) { return classes[atom]; });
  SortedMolecule sorted{.places = std::vector<std::uint16_t>(order.size())};
  for (const auto atom : order) {
    sorted.places[atom] = static_cast<std::uint16_t>(sorted.molecule.atoms.size());
    sorted.molecule.atoms.push_back(molecule.atoms[atom]);
  }
  for (const auto& [begin, end, type] : molecule.bonds) {
    const auto [first, second] = std::minmax(sorted.places[begin], sorted.places[end]);
    sorted.molecule.bonds.push_back({first, second, type});
  }
  std::ranges::sort(sorted.molecule.bonds);
  return sorted;
}

}  // namespace mogat
