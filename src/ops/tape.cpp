#include "ops/tape.hpp"

#include <ATen/EmptyTensor.h>
#include <c10/core/AutogradState.h>
#include <torch/csrc/autograd/custom_function.h>

#include <algorithm>

namespace mogat::ops {
namespace {

using at::Tensor;
using torch::autograd::AutogradContext;

struct Entry : torch::CustomClassHolder {
  std::vector<Tensor> inputs;
  Tensor y;
  Tensor dy;  // from the recorded readers of y
  Backward backward;
};

Entry& entry_of(AutogradContext& context) {
  return static_cast<Entry&>(*context.saved_data.begin()->second.toCapsule());
}

struct Recorded : torch::autograd::Function<Recorded> {
  static Tensor forward(AutogradContext* context, at::TensorList /*wanted*/,
                        const c10::intrusive_ptr<Entry>& entry) {
    context->set_materialize_grads(false);
    context->saved_data["entry"] = c10::IValue::make_capsule(entry);
    // A second handle on the same memory, or the closure that holds y would own itself.
    return entry->y.variable_data();
  }

  static std::vector<Tensor> backward(AutogradContext* context, std::vector<Tensor> from_aten) {
    auto& entry = entry_of(*context);
    if (from_aten[0].defined()) {
      entry.dy = entry.dy.defined() ? entry.dy.add_(from_aten[0]) : from_aten[0].contiguous();
    }
    Gradients gradients(entry.inputs);
    if (entry.dy.defined()) entry.backward(entry.dy, gradients);

    auto all = std::move(gradients).take();
    std::vector<Tensor> results;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (entry.inputs[i].defined() && entry.inputs[i].requires_grad())
        results.push_back(std::move(all[i]));
    }
    results.emplace_back();  // for the entry
    context->saved_data.clear();
    return results;
  }
};

}  // namespace

Tensor fresh(at::IntArrayRef sizes) { return at::detail::empty_cpu(sizes, at::kFloat); }

Tensor zeroed(at::IntArrayRef sizes) {
  auto x = fresh(sizes);
  std::fill_n(x.data_ptr<float>(), x.numel(), 0.0F);
  return x;
}

// A parameter's share of the flat gradient, the buffer of the entry that made the input, or else
// one for autograd.
Tensor& Gradients::buffer(std::size_t input) {
  const auto& x = inputs_[input];
  if (x.is_leaf()) return x.grad().defined() ? x.mutable_grad() : results_[input];
  auto* const node = dynamic_cast<torch::autograd::CppNode<Recorded>*>(x.grad_fn().get());
  return node != nullptr ? entry_of(node->ctx_).dy : results_[input];
}

Gradients::Target Gradients::target(std::size_t input) {
  if (!wanted(input)) return {};
  auto& gradient = buffer(input);
  if (gradient.defined()) return {gradient, true};
  return {gradient = fresh(inputs_[input].sizes()), false};
}

Tensor Gradients::sum(std::size_t input) {
  auto& gradient = buffer(input);
  return gradient.defined() ? gradient : gradient = zeroed(inputs_[input].sizes());
}

void Gradients::give(std::size_t input, const Tensor& gradient) {
  auto& total = buffer(input);
  total = total.defined() ? total.add_(gradient) : gradient;
}

Tensor record(std::vector<Tensor> inputs, const Tensor& y, Backward backward) {
  if (!c10::GradMode::is_enabled()) return y;
  std::vector<Tensor> wanted;
  for (const auto& input : inputs) {
    if (input.defined() && input.requires_grad()) wanted.push_back(input);
  }
  if (wanted.empty()) return y;
  const auto entry = c10::make_intrusive<Entry>();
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
