#pragma once

#include <vector>

#include "core/targets.hpp"

namespace mogat {

// Of several models' predictions for the same molecules, with a weight for each target.
class WeightedMean {
 public:
  void add(const Targets& predicted, const std::vector<double>& weights) {
    sum_.columns = predicted.columns;
    sum_.values.resize(predicted.values.size());
    total_.resize(weights.size());
    for (std::size_t t = 0; t < weights.size(); ++t) {
      total_[t] += weights[t];
      for (std::size_t row = 0; row < sum_.rows(); ++row) {
        sum_.at(row, t) += weights[t] * predicted.at(row, t);
      }
    }
  }

  Targets result() const {
    auto mean = sum_;
    for (std::size_t i = 0; i < mean.values.size(); ++i) mean.values[i] /= total_[i % mean.columns];
    return mean;
  }

 private:
  Targets sum_;
  std::vector<double> total_;
};

}  // namespace mogat
