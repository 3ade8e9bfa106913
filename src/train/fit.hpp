#pragma once

#include <cstdint>
#include <span>

#include "graph/batcher.hpp"
#include "model/model.hpp"
#include "train/step.hpp"

namespace mogat::train {

// The training rows, from which each rank takes its share of a batch.
class Course {
 public:
  Course(const Plan& plan, const Molecules& molecules, Targets standardised, const Group* group)
      : batcher_(plan, molecules), targets_(std::move(standardised)), group_(group) {}

  // Valid until the next call.
  Lesson lesson(std::span<const std::int32_t> batch, std::uint64_t seed);

 private:
  Batcher batcher_;
  Targets targets_;
  const Group* group_;
};

// The one training loop. It starts from the seed's weights, leaves their average at the epoch that
// scored best on `valid`, and returns the epochs run. Throws TrialError.
int fit(nn::Network& network, const Config& config, const Sample& train, const Sample& valid,
        const FitOptions& options);

}  // namespace mogat::train
