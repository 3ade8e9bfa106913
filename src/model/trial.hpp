#pragma once

#include <memory>

#include "graph/dataset.hpp"
#include "model/model.hpp"

namespace mogat {

struct Trial {
  std::unique_ptr<Model> model;
  int epochs = 0;
  double valid_loss = 0;  // selection_loss, always finite
  Targets valid_predicted;
  Targets test_predicted;
  Cost cost;  // over the training molecules
};

// Fits one configuration on one split. The model is never handed a test row's target.
// Throws TrialError.
Trial run_trial(const ModelSpec& spec, const Config& config, const Dataset& dataset,
                const Split& split, const FitOptions& options);

}  // namespace mogat
