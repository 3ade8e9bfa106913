#include "train/step.hpp"

#include <ATen/ops/zeros.h>

#include <algorithm>
#include <cmath>

#include "ops/tape.hpp"

namespace mogat::train {

StepInputs::StepInputs(const Plan& plan, const Shape& shape, int targets, at::TensorOptions place)
    : batch(plan, shape, place) {
  allocate(shape.rows[kMolecules], targets, place);
}

StepInputs::StepInputs(const Plan& plan, const Shape& shape, const Lesson& lesson,
                       at::TensorOptions place)
    : batch(plan, shape, lesson.wiring, place) {
  allocate(shape.rows[kMolecules], static_cast<std::int64_t>(lesson.targets.columns), place);
  auto* target = targets.data_ptr<float>();
  auto* weight = weights.data_ptr<float>();
  for (const double value : lesson.targets.values) {
    *target++ = std::isnan(value) ? 0 : static_cast<float>(value);
    *weight++ = std::isnan(value) ? 0 : static_cast<float>(lesson.weight);
  }
  *dropout_key.data_ptr<int>() = static_cast<int>(lesson.dropout_key);
}

void StepInputs::allocate(std::int64_t molecules, std::int64_t columns, at::TensorOptions place) {
  targets = at::zeros({molecules, columns}, place);
  weights = at::zeros({molecules, columns}, place);
  rates = at::zeros({2}, place);
  dropout_key = at::zeros({1}, place.dtype(at::kInt));
}

void StepInputs::copy_from(const StepInputs& other) const {
  batch.copy_from(other.batch);
  for (const auto part :
       {&StepInputs::targets, &StepInputs::weights, &StepInputs::rates, &StepInputs::dropout_key}) {
    (this->*part).copy_(other.*part, /*non_blocking=*/true);
  }
}

Tensor learn(const nn::Network& network, const StepInputs& inputs, const ops::Backend& backend,
             Group* group) {
  ops::Pass pass(backend, inputs.dropout_key, group);
  const auto error = network.forward(inputs.batch).predicted.sub(inputs.targets);
  const auto loss = error.mul(error).mul(inputs.weights).sum();
  ops::backpropagate(loss);
  const auto& gradient = network.parameters.gradient();
  if (group != nullptr) group->sum(gradient.data_ptr<float>(), gradient.numel());
  return loss.detach();
}

Stepper::Stepper(const nn::Network& network, const Device& device, Settings settings)
    : network_(network), device_(device), settings_(settings) {
  const auto& gradient = network.parameters.gradient();
  adam_ = {network.parameters.trained(), gradient, gradient.new_zeros(gradient.sizes()),
           gradient.new_zeros(gradient.sizes())};
}

void Stepper::step(const Lesson& lesson, double learning_rate) {
  const auto needed = Shape::of(lesson.wiring);
  auto* const bucket =
      device_.capture ? &bucket_for(needed, static_cast<int>(lesson.targets.columns)) : nullptr;
  // LibTorch keeps pinned memory alive until the copies from it are done.
  const StepInputs inputs(network_.plan, bucket != nullptr ? bucket->shape : needed.rounded(),
                          lesson, at::TensorOptions().pinned_memory(device_.place.is_cuda()));
  ++steps_;
  auto* const rates = inputs.rates.data_ptr<float>();
  rates[0] = static_cast<float>(learning_rate / (1 - std::pow(kAdamBeta1, steps_)));
  rates[1] = static_cast<float>(1 / (1 - std::pow(kAdamBeta2, steps_)));

  if (bucket == nullptr) return run(inputs);
  bucket->inputs->copy_from(inputs);
  // NCCL wants all ranks to capture or none, and ranks outgrow their buckets at different steps.
  if (settings_.group != nullptr) return run(*bucket->inputs);
  bucket->step();
}

void Stepper::run(const StepInputs& inputs) const {
  const auto& backend = device_.backend(settings_.precision);
  learn(network_, inputs, backend, settings_.group);
  backend.adam(adam_, inputs.rates, settings_.weight_decay);
}

Stepper::Bucket& Stepper::bucket_for(const Shape& shape, int targets) {
  for (auto& bucket : buckets_) {
    if (bucket.shape.holds(shape)) return bucket;
  }
  const auto roomy = (buckets_.empty() ? shape : buckets_.back().shape).grown_to(shape);
  auto inputs = std::make_unique<StepInputs>(network_.plan, roomy, targets, device_.place);
  const Repeated step(device_, [this, fixed = inputs.get()] { run(*fixed); });
  buckets_.push_back({roomy, std::move(inputs), step});
  return buckets_.back();
}

}  // namespace mogat::train
