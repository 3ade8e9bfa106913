#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <vector>

// All that needs the autograd headers, which are slow to compile.
namespace mogat::ops {

// The gradients of an operation's inputs, by their position in the list given to `record`.
class Gradients {
 public:
  Gradients(std::vector<at::Tensor> inputs, std::vector<bool> wanted)
      : inputs_(std::move(inputs)), wanted_(std::move(wanted)), results_(inputs_.size()) {}

  bool wanted(std::size_t input) const { return wanted_[input]; }
  void set(std::size_t input, at::Tensor gradient) { results_[input] = std::move(gradient); }
  // A tensor to add the gradient to. For a parameter it is its share of the flat gradient itself.
  const at::Tensor& sum(std::size_t input);

  std::vector<at::Tensor> take() && { return std::move(results_); }

 private:
  std::vector<at::Tensor> inputs_;
  std::vector<bool> wanted_;
  std::vector<at::Tensor> results_;
};

// It gets a contiguous dy, which it must not change, and runs at most once.
using Backward = std::function<void(const at::Tensor& dy, Gradients& gradients)>;

// Makes y, computed outside autograd's sight, differentiable. Inputs may be undefined.
at::Tensor record(std::vector<at::Tensor> inputs, const at::Tensor& y, Backward backward);

// Adds to the gradient of every leaf, on the calling thread.
void backpropagate(const at::Tensor& loss);

}  // namespace mogat::ops
