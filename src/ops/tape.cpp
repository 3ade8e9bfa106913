#include "ops/tape.hpp"

#include <c10/core/AutogradState.h>
#include <torch/csrc/autograd/custom_function.h>

namespace mogat::ops {
namespace {

using at::Tensor;
using torch::autograd::AutogradContext;

struct Entry : torch::CustomClassHolder {
  std::vector<Tensor> inputs;
  std::vector<bool> wanted;
  Tensor y;
  Backward backward;
};

struct Recorded : torch::autograd::Function<Recorded> {
  static Tensor forward(AutogradContext* context, at::TensorList /*wanted*/,
                        const c10::intrusive_ptr<Entry>& entry) {
    context->saved_data["entry"] = c10::IValue::make_capsule(entry);
    // A second handle on the same memory, or the closure that holds y would own itself.
    return entry->y.variable_data();
  }

  static std::vector<Tensor> backward(AutogradContext* context, std::vector<Tensor> dy) {
    const auto capsule = context->saved_data["entry"].toCapsule();
    context->saved_data.clear();
    auto& entry = static_cast<Entry&>(*capsule);
    Gradients gradients(std::move(entry.inputs), entry.wanted);
    entry.backward(dy[0].contiguous(), gradients);

    auto all = std::move(gradients).take();
    std::vector<Tensor> results;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (entry.wanted[i]) results.push_back(std::move(all[i]));
    }
    results.emplace_back();  // for the entry
    return results;
  }
};

}  // namespace

const Tensor& Gradients::sum(std::size_t input) {
  const auto& x = inputs_[input];
  if (x.is_leaf() && x.grad().defined()) return x.grad();
  if (!results_[input].defined()) results_[input] = x.new_zeros(x.sizes());
  return results_[input];
}

Tensor record(std::vector<Tensor> inputs, const Tensor& y, Backward backward) {
  if (!c10::GradMode::is_enabled()) return y;
  const auto entry = c10::make_intrusive<Entry>();
  std::vector<Tensor> wanted;
  for (const auto& input : inputs) {
    entry->wanted.push_back(input.defined() && input.requires_grad());
    if (entry->wanted.back()) wanted.push_back(input);
  }
  if (wanted.empty()) return y;
  entry->inputs = std::move(inputs);
  entry->y = y;
  entry->backward = std::move(backward);
  return Recorded::apply(at::TensorList(wanted), entry);
}

void backpropagate(const Tensor& loss) {
  // Otherwise all trials on a GPU queue for one thread of autograd's, outside their graph captures.
  c10::AutogradState::get_tls_state().set_multithreading_enabled(false);
  loss.backward();
}

}  // namespace mogat::ops
