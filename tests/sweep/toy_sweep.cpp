// mogat-sweep with models that train in microseconds and misbehave on request.
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "baselines/baselines.hpp"
#include "cli/sweep/program.hpp"
#include "core/archive.hpp"
#include "core/metrics.hpp"
#include "core/random.hpp"

namespace mogat {
namespace {

std::string environment(const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : otherwise;
}

// A contribution for each element, fitted by stochastic gradient descent.
class Toy : public Model {
 public:
  Toy(Config config, int targets)
      : config_(std::move(config)), weights_{.columns = static_cast<std::size_t>(targets)} {
    weights_.values.resize(weights_.columns * (kElements.size() + 1));
  }

  int fit(const Sample& train, const Sample& valid, const FitOptions& options) override {
    if (config_.real("dropout") > config_.real("fault_above")) misbehave();
    const std::chrono::milliseconds pause(std::stoi(environment("TOY_EPOCH_MS", "0")));
    Random random(options.seed);
    const auto scaling = Scaling::fit(train.targets);
    auto best = weights_;
    double least = HUGE_VAL;
    for (int epoch = 1; epoch <= options.epochs; ++epoch) {
      for (int step = 0; step < 8; ++step) descend(train, random);
      std::this_thread::sleep_for(pause);
      const double loss = selection_loss(valid.targets, predict(valid.molecules), scaling);
      if (loss < least) {
        least = loss;
        best = weights_;
      }
      if (options.on_epoch) options.on_epoch(epoch, loss);
    }
    weights_ = best;
    return options.epochs;
  }

  Targets predict(const Molecules& molecules) const override {
    Targets predicted{.columns = weights_.columns};
    for (const auto* molecule : molecules) {
      for (std::size_t t = 0; t < weights_.columns; ++t) {
        auto& sum = predicted.values.emplace_back();
        for (const auto& atom : molecule->atoms) sum += weights_.at(atom.element, t);
      }
    }
    return predicted;
  }

  Cost cost(const Molecules& /*molecules*/) const override {
    const double flops = 1e5 * config_.integer("width");
    return {flops, flops / 2, std::ssize(weights_.values)};
  }

  std::string save() const override { return to_bytes(weights_); }
  void load(std::string_view bytes) override { weights_ = from_bytes<Targets>(bytes); }

 private:
  void descend(const Sample& train, Random& random) {
    const auto row = random.below(train.molecules.size());
    const auto& atoms = train.molecules[row]->atoms;
    const auto predicted = predict({train.molecules[row]});
    for (std::size_t t = 0; t < weights_.columns; ++t) {
      const double error = train.targets.at(row, t) - predicted.at(0, t);
      for (const auto& atom : atoms) {
        if (std::isnan(error) || random.uniform() < config_.real("dropout")) continue;
        weights_.at(atom.element, t) +=
            config_.real("learning_rate") * error / static_cast<double>(atoms.size());
      }
    }
  }

  void misbehave() const {
    const auto& fault = config_.text("fault");
    if (fault == "diverge") throw TrialError("diverged");
    if (fault == "crash") std::raise(SIGKILL);
    if (fault == "hang") std::this_thread::sleep_for(std::chrono::hours(1));
  }

  Config config_;
  Targets weights_;  // a row an element
};

ModelSpec toy_spec(const std::string& name) {
  return {.name = name,
          .space = {{{"width", std::int64_t{32}, {1, 1000}, Range{8, 128}},
                     {"learning_rate", 0.01, {0, 1}, Range{1e-3, 0.2, true}},
                     {"dropout", 0.0, {0, 1}, Range{0, 0.5}},
                     {"precision", "auto", {}, {}, {"auto", "fp32", "bf16"}},
                     // What a trial does if its dropout is above `fault_above`.
                     {"fault", "none", {}, {}, {"none", "diverge", "crash", "hang"}},
                     {"fault_above", 0.4, {-1, 1}}}},
          .network = true,
          .make = [](const Config& config, int targets) {
            return std::make_unique<Toy>(config, targets);
          }};
}

}  // namespace
}  // namespace mogat

int main(int argc, char** argv) {
  const mogat::cli::Engine engine{
      .models = {mogat::toy_spec("toy"), mogat::toy_spec("twin"), mogat::mean_spec()},
      .slots = [](const auto& /*options*/) { return std::vector<std::string>{"cpu"}; },
      .best_precision = [] { return mogat::environment("TOY_PRECISION", "fp32"); }};
  return mogat::cli::sweep_main(argc, argv, engine);
}
