#pragma once

#include <vector>

#include "core/targets.hpp"

namespace mogat {

// Of several models' predictions for the same molecules, with a weight for each target.
class WeightedMean {
 public:
  // West's update, under which one model has a variance of exactly zero.
  void add(const Targets& predicted, const std::vector<double>& weights) {
    for (auto* part : {&mean_, &variance_}) {
      part->columns = predicted.columns;
      part->values.resize(predicted.values.size());
    }
    total_.resize(weights.size());
    for (std::size_t t = 0; t < weights.size(); ++t) {
      if (weights[t] == 0) continue;
      const double share = weights[t] / (total_[t] += weights[t]);
      for (std::size_t row = 0; row < mean_.rows(); ++row) {
        const double gap = predicted.at(row, t) - mean_.at(row, t);
        mean_.at(row, t) += share * gap;
        variance_.at(row, t) = (1 - share) * (variance_.at(row, t) + share * gap * gap);
      }
    }
  }

  const Targets& mean() const { return mean_; }
  // Of the models' predictions about that mean.
  const Targets& variance() const { return variance_; }
  const std::vector<double>& total_weights() const { return total_; }

 private:
  Targets mean_;
  Targets variance_;
  std::vector<double> total_;
};

}  // namespace mogat
