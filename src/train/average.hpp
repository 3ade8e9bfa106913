#pragma once

#include <ATen/core/Tensor.h>

#include <functional>

namespace mogat::train {

// A running mean of the weights, which is steadier than the weights of any one step. Its memory
// grows with the fit (Shamir and Zhang 2013), so it suits short and long fits alike.
class Average {
 public:
  // `age` is the mean age of what it holds, as a share of the steps so far. With 0 it is the last.
  Average(const at::Tensor& weights, double age)
      : weights_(weights), mean_(weights.clone()), age_(age) {}

  void add_step() { mean_.lerp_(weights_, (1 - age_) / (age_ * steps_++ + 1 - age_)); }
  const at::Tensor& mean() const { return mean_; }

  // Runs `work` with the mean in place of the weights.
  void stand_in(const std::function<void()>& work) const {
    const auto own = weights_.clone();
    weights_.copy_(mean_);
    work();
    weights_.copy_(own);
  }

 private:
  at::Tensor weights_;
  at::Tensor mean_;
  double age_;
  double steps_ = 0;
};

}  // namespace mogat::train
