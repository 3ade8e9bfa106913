#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graph/molecule.hpp"

namespace mogat {

inline constexpr int kForestFeatures = kDescriptors + kMorganBits;

// Calls visit(feature, value) for the descriptors, and then for the Morgan counts that are not 0.
void for_each_feature(const Molecule& molecule, const auto& visit) {
  for (int i = 0; i < kDescriptors; ++i) visit(i, molecule.descriptors[i]);
  for (const auto [bit, count] : molecule.morgan) {
    visit(kDescriptors + bit, static_cast<float>(count));
  }
}

// Regression trees whose leaves add up. LightGBM grows them, but they are kept in this form because
// its own loader trusts every index in its input, and so crashes on a damaged file.
class Forest {
 public:
  static Forest from_lightgbm(const std::string& model_text);

  std::vector<double> predict(const Molecules& molecules) const;
  std::int64_t parameters() const { return std::ssize(values_); }
  bool is_sound() const;

  static void fields(auto& self, auto& archive) { archive(self.roots_, self.nodes_, self.values_); }

 private:
  struct Node {
    std::uint16_t feature = 0;
    std::uint16_t missing_left = 0;
    std::uint32_t left = 0;  // children follow their parent; 0 marks a leaf
    std::uint32_t right = 0;
  };

  std::vector<std::uint32_t> roots_;
  std::vector<Node> nodes_;
  std::vector<double> values_;  // a node's threshold, or a leaf's value
};

}  // namespace mogat
