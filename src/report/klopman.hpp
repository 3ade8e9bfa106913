#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "graph/molecule.hpp"
#include "model/model.hpp"

// Klopman's group contributions to log solubility, as far as Lee et al. quote them.
namespace mogat::report {

struct KlopmanGroup {
  std::string_view label;
  std::string_view key;
  double contribution;
};

// NOLINTBEGIN(modernize-use-std-numbers): 0.6935 is not ln 2
inline constexpr std::array<KlopmanGroup, 5> kKlopman = {{{"OH", "oh", 1.0910},
                                                          {"NH", "nh", 0.9549},
                                                          {"NH₂", "nh2", 0.6935},
                                                          {"CH₃", "ch3", -0.3361},
                                                          {"Ring C", "ring_c", -0.4072}}};
// NOLINTEND(modernize-use-std-numbers)

// The atom's place in kKlopman.
std::optional<std::size_t> klopman_group(const Molecule& molecule, std::size_t atom);

struct Agreement {
  std::array<double, kKlopman.size()> means;  // of the scores of each group's atoms
  double correlation;                         // Spearman's, over those atoms
  int atoms;
};

// Attention is taken relative to an even share, and set against the size of Klopman's values.
Agreement attention_agreement(const Molecules& molecules, std::span<const Explanation> explained);
Agreement contribution_agreement(const Molecules& molecules,
                                 std::span<const Explanation> explained);

}  // namespace mogat::report
