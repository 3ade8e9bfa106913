#include "baselines/forest.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <sstream>

namespace mogat {

Forest Forest::from_lightgbm(const std::string& model_text) {
  Forest forest;
  std::map<std::string, std::vector<double>> tree;
  std::istringstream lines(model_text);
  // Each tree is a run of "key=numbers" lines, of which "shrinkage" is the last.
  for (std::string line; std::getline(lines, line) && line != "end of trees";) {
    const auto key = line.substr(0, line.find('='));
    if (key == "split_feature" || key == "threshold" || key == "decision_type" ||
        key == "left_child" || key == "right_child" || key == "leaf_value") {
      std::istringstream numbers(line.substr(key.size() + 1));
      tree[key].clear();
      for (std::string word; numbers >> word;) tree[key].push_back(std::stod(word));
    }
    if (key != "shrinkage") continue;

    const auto root = static_cast<std::uint32_t>(forest.nodes_.size());
    const auto branches = tree["threshold"].size();
    // A negative child is the complement of a leaf's index.
    const auto child = [&](double index) {
      return root + static_cast<std::uint32_t>(index < 0 ? branches - index - 1 : index);
    };
    forest.roots_.push_back(root);
    for (std::size_t i = 0; i < branches; ++i) {
      const double threshold = tree["threshold"][i];
      const auto decision = static_cast<int>(tree["decision_type"].at(i));
      // Where training had no missing value, one counts as zero.
      const bool missing_left = (decision >> 2) == 2 ? (decision & 2) != 0 : threshold >= 0;
      forest.nodes_.push_back({static_cast<std::uint16_t>(tree["split_feature"].at(i)),
                               missing_left, child(tree["left_child"].at(i)),
                               child(tree["right_child"].at(i))});
      forest.values_.push_back(threshold);
    }
    std::ranges::copy(tree["leaf_value"], std::back_inserter(forest.values_));
    forest.nodes_.resize(forest.values_.size());
  }
  return forest;
}

std::vector<double> Forest::predict(const Molecules& molecules) const {
  std::vector<double> sums;
  std::vector<float> row;
  for (const auto* molecule : molecules) {
    row.assign(kForestFeatures, 0);
    for_each_feature(*molecule, [&](int feature, float value) { row[feature] = value; });
    double& sum = sums.emplace_back();
    for (auto at : roots_) {
      while (nodes_[at].left != 0) {
        const auto& node = nodes_[at];
        const float value = row[node.feature];
        const bool left = std::isnan(value) ? node.missing_left != 0 : value <= values_[at];
        at = left ? node.left : node.right;
      }
      sum += values_[at];
    }
  }
  return sums;
}

bool Forest::is_sound() const {
  const auto size = nodes_.size();
  for (std::size_t at = 0; at < size; ++at) {
    const auto& [feature, missing_left, left, right] = nodes_[at];
    if (left == 0) continue;
    if (feature >= kForestFeatures || std::min(left, right) <= at ||
        std::max(left, right) >= size) {
      return false;
    }
  }
  return values_.size() == size &&
         std::ranges::all_of(roots_, [&](std::size_t root) { return root < size; });
}

}  // namespace mogat
