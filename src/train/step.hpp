#pragma once

#include <cstdint>
#include <list>
#include <span>

#include "core/targets.hpp"
#include "nn/network.hpp"
#include "train/device.hpp"

namespace mogat::train {

using at::Tensor;

// One rank's share of a batch.
struct Lesson {
  const Wiring& wiring;
  Targets targets;  // standardised
  double weight;    // of each squared error: 1 over the known targets in all ranks' shares
  std::uint32_t dropout_key;
};

// All that changes from step to step. A CUDA graph freezes host values, so these are tensors.
struct StepInputs {
  // Room alone, for `copy_from`.
  StepInputs(const Plan& plan, const Shape& shape, int targets, at::TensorOptions place);
  // `place` is on the host.
  StepInputs(const Plan& plan, const Shape& shape, const Lesson& lesson,
             at::TensorOptions place = {});

  void copy_from(const StepInputs& other) const;

  nn::Batch batch;
  Tensor targets;      // [molecules, targets]
  Tensor weights;      // the same; zero for gaps and padding
  Tensor rates;        // for Adam
  Tensor dropout_key;  // int32 [1]

 private:
  void allocate(std::int64_t molecules, std::int64_t columns, at::TensorOptions place);
};

// Adds the gradient of the mean squared error over all ranks, and returns this rank's part of it.
Tensor learn(const nn::Network& network, const StepInputs& inputs, const ops::Backend& backend,
             Group* group);

// Takes Adam steps on a network whose parameters have started training.
class Stepper {
 public:
  struct Settings {
    Precision precision = Precision::fp32;
    double weight_decay = 0;
    Group* group = nullptr;
  };

  Stepper(const nn::Network& network, const Device& device, Settings settings);

  void step(const Lesson& lesson, double learning_rate);

 private:
  struct Bucket {
    Shape shape;
    std::unique_ptr<StepInputs> inputs;
    Repeated step;
  };

  void run(const StepInputs& inputs) const;
  Bucket& bucket_for(const Shape& shape, int targets);

  const nn::Network& network_;
  const Device& device_;
  Settings settings_;
  ops::AdamState adam_;
  int steps_ = 0;
  std::list<Bucket> buckets_;  // each holds those before it
};

}  // namespace mogat::train
