#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <vector>

// All that needs the autograd headers, which are slow to compile.
namespace mogat::ops {

// The gradients of an operation's inputs, by their position in the list given to `record`. Every
// recorded reader of a tensor adds to one buffer, where autograd would make one each and sum them.
class Gradients {
 public:
  struct Target {
    at::Tensor tensor;  // undefined where no gradient is wanted
    bool add = false;   // otherwise it holds nothing yet, and is to be written whole
  };

  explicit Gradients(const std::vector<at::Tensor>& inputs)
      : inputs_(inputs), results_(inputs.size()) {}

  bool wanted(std::size_t input) const {
    return inputs_[input].defined() && inputs_[input].requires_grad();
  }
  Target target(std::size_t input);
  // The same, always to be added to.
  at::Tensor sum(std::size_t input);
  // For a gradient that exists already. It may be changed afterwards.
  void give(std::size_t input, const at::Tensor& gradient);

  std::vector<at::Tensor> take() && { return std::move(results_); }

 private:
  at::Tensor& buffer(std::size_t input);

  const std::vector<at::Tensor>& inputs_;
  std::vector<at::Tensor> results_;
};

// It gets a contiguous dy, which it must not change, and runs at most once.
using Backward = std::function<void(const at::Tensor& dy, Gradients& gradients)>;

// Memory for kernels to fill, on the processor, had without a trip through the dispatcher.
at::Tensor fresh(at::IntArrayRef sizes);
at::Tensor zeroed(at::IntArrayRef sizes);

// Makes y, computed outside autograd's sight, differentiable. Inputs may be undefined.
at::Tensor record(std::vector<at::Tensor> inputs, const at::Tensor& y, Backward backward);

// Adds to the gradient of every leaf, on the calling thread.
void backpropagate(const at::Tensor& loss);

}  // namespace mogat::ops
