#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>

#include "core/archive.hpp"
#include "core/metrics.hpp"
#include "core/random.hpp"
#include "model/model.hpp"

namespace mogat {

// The molecules that have a value of one target, and those values, standardised.
struct Column {
  Molecules molecules;
  std::vector<double> values;
};

// A model of descriptors, made of one single-output regressor for each target. A Regressor is plain
// data with `predict`, `parameters` and `is_sound`, and predicts 0 when default-constructed.
template <class Regressor>
class PerTarget : public Model {
 public:
  // `report` takes the validation error so far, and may throw to abandon the fit.
  using Learn = Regressor (*)(const Config& config, const Column& train, const Column& valid,
                              std::uint64_t seed, const std::function<void(double)>& report);

  PerTarget(Config config, int targets, Learn learn)
      : config_(std::move(config)), learn_(learn), regressors_(targets) {}

  // The whole fit counts as one epoch.
  int fit(const Sample& train, const Sample& valid, const FitOptions& options) override {
    require_descriptors(train.molecules);
    require_descriptors(valid.molecules);
    const auto report = [&](double loss) {
      if (options.on_epoch) options.on_epoch(1, loss);
    };
    scaling_ = Scaling::fit(train.targets);
    for (std::size_t t = 0; t < regressors_.size(); ++t) {
      regressors_[t] =
          learn_(config_, column(train, t), column(valid, t), derive_seed(options.seed, t), report);
    }
    if (options.on_epoch) report(selection_loss(valid.targets, predict(valid.molecules), scaling_));
    return 1;
  }

  Targets predict(const Molecules& molecules) const override {
    require_descriptors(molecules);
    Targets predicted{regressors_.size(),
                      std::vector<double>(regressors_.size() * molecules.size())};
    for (std::size_t t = 0; t < regressors_.size(); ++t) {
      const auto values = regressors_[t].predict(molecules);
      for (std::size_t row = 0; row < values.size(); ++row) predicted.at(row, t) = values[row];
    }
    return scaling_.restore(std::move(predicted));
  }

  Cost cost(const Molecules& /*molecules*/) const override {
    Cost cost{.parameters = 0};
    for (const auto& regressor : regressors_) *cost.parameters += regressor.parameters();
    return cost;
  }

  std::string save() const override { return to_bytes(State{scaling_, regressors_}); }

  void load(std::string_view bytes) override {
    auto [scaling, regressors] = from_bytes<State>(bytes);
    const auto targets = regressors_.size();
    if (regressors.size() != targets || scaling.mean.size() != targets ||
        scaling.deviation.size() != targets ||
        !std::ranges::all_of(regressors, &Regressor::is_sound)) {
      throw InputError("the fitted state does not fit the model");
    }
    scaling_ = std::move(scaling);
    regressors_ = std::move(regressors);
  }

 private:
  struct State {
    Scaling scaling;
    std::vector<Regressor> regressors;

    static void fields(auto& self, auto& archive) { archive(self.scaling, self.regressors); }
  };

  static void require_descriptors(const Molecules& molecules) {
    for (const auto* molecule : molecules) {
      if (molecule->descriptors.size() != kDescriptors) {
        throw std::logic_error("a molecule was featurised without descriptors");
      }
    }
  }

  Column column(const Sample& sample, std::size_t target) const {
    const auto values = scaling_.standardise(sample.targets).column(target);
    Column known;
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (std::isnan(values[row])) continue;
      known.molecules.push_back(sample.molecules[row]);
      known.values.push_back(values[row]);
    }
    return known;
  }

  Config config_;
  Learn learn_;
  Scaling scaling_;
  std::vector<Regressor> regressors_;
};

}  // namespace mogat
