#include "report/klopman.hpp"

#include <algorithm>
#include <cmath>

#include "report/statistics.hpp"

namespace mogat::report {
namespace {

Agreement agreement(const Molecules& molecules, std::span<const Explanation> explained,
                    std::vector<double> Explanation::* kind) {
  const bool attention = kind == &Explanation::attention;
  std::array<std::vector<double>, kKlopman.size()> groups;
  std::vector<double> ours;
  std::vector<double> klopmans;
  for (std::size_t m = 0; m < molecules.size(); ++m) {
    const auto& scores = explained[m].*kind;
    for (std::size_t atom = 0; atom < scores.size(); ++atom) {
      const auto group = klopman_group(*molecules[m], atom);
      if (!group) continue;
      const double value = kKlopman[*group].contribution;
      ours.push_back(attention ? scores[atom] * std::ssize(scores) : scores[atom]);
      klopmans.push_back(attention ? std::abs(value) : value);
      groups[*group].push_back(ours.back());
    }
  }
  Agreement result{.correlation = spearman(ours, klopmans), .atoms = static_cast<int>(ours.size())};
  std::ranges::transform(groups, result.means.begin(),
                         [](const auto& scores) { return summarise(scores).mean; });
  return result;
}

}  // namespace

std::optional<std::size_t> klopman_group(const Molecule& molecule, std::size_t atom) {
  const auto& type = molecule.atoms[atom];
  if (type.element >= kElements.size() || type.aromatic != 0 || type.charge != 0)
    return std::nullopt;
  const auto element = kElements[type.element];
  const bool in_ring = std::ranges::any_of(molecule.bonds, [&](const Bond& bond) {
    return bond.type.in_ring != 0 && (bond.begin == atom || bond.end == atom);
  });
  const std::array<bool, kKlopman.size()> member = {
      element == "O" && type.hydrogens == 1, element == "N" && type.hydrogens == 1 && !in_ring,
      element == "N" && type.hydrogens == 2, element == "C" && type.hydrogens == 3,
      element == "C" && in_ring};
  const auto* group = std::ranges::find(member, true);
  if (group == member.end()) return std::nullopt;
  return group - member.begin();
}

Agreement attention_agreement(const Molecules& molecules, std::span<const Explanation> explained) {
  return agreement(molecules, explained, &Explanation::attention);
}

Agreement contribution_agreement(const Molecules& molecules,
                                 std::span<const Explanation> explained) {
  return agreement(molecules, explained, &Explanation::contributions);
}

}  // namespace mogat::report
