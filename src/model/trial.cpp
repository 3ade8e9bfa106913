#include "model/trial.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/metrics.hpp"

namespace mogat {
namespace {

Targets finite(Targets predicted) {
  if (!std::ranges::all_of(predicted.values, [](double value) { return std::isfinite(value); })) {
    throw TrialError("diverged: a prediction is not finite");
  }
  return predicted;
}

}  // namespace

Trial run_trial(const ModelSpec& spec, const Config& config, const Dataset& dataset,
                const Split& split, const FitOptions& options) {
  const Sample train{dataset.select(split.train), dataset.targets.select(split.train)};
  const Sample valid{dataset.select(split.valid), dataset.targets.select(split.valid)};

  Trial trial{.model = spec.make(config, static_cast<int>(dataset.targets.columns))};
  trial.epochs = trial.model->fit(train, valid, options);
  trial.valid_predicted = finite(trial.model->predict(valid.molecules));
  trial.valid_loss =
      selection_loss(valid.targets, trial.valid_predicted, Scaling::fit(train.targets));
  if (!std::isfinite(trial.valid_loss)) throw TrialError("the validation error is not finite");
  trial.test_predicted = finite(trial.model->predict(dataset.select(split.test)));
  trial.cost = trial.model->cost(train.molecules);
  return trial;
}

}  // namespace mogat
