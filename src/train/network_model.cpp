#include "train/network_model.hpp"

#include <algorithm>

#include "core/archive.hpp"
#include "core/random.hpp"
#include "train/explain.hpp"
#include "train/fit.hpp"
#include "train/network_spec.hpp"
#include "train/scoring.hpp"
#include "train/sharing.hpp"

namespace mogat::train {
namespace {

struct Saved {
  Scaling scaling;
  std::vector<nn::StoredTensor> tensors;

  static void fields(auto& self, auto& archive) { archive(self.scaling, self.tensors); }
};

nn::Size mean_size(const Molecules& molecules) {
  nn::Size size;
  const double share = 1.0 / static_cast<double>(molecules.size());
  for (const auto* molecule : molecules) {
    const auto atoms = static_cast<double>(molecule->atoms.size());
    size.atoms += share * atoms;
    size.bonds += share * 2 * static_cast<double>(molecule->bonds.size());
    size.pairs += share * atoms * atoms;
  }
  return size;
}

// Any network as a Model: targets in their own unit, and molecules in place of batches.
class NetworkModel : public Model {
 public:
  NetworkModel(std::unique_ptr<nn::Network> network, Config config, int targets)
      : network_(std::move(network)),
        config_(std::move(config)),
        scaling_{std::vector(targets, 0.0), std::vector(targets, 1.0)} {
    const ComputeScope scope;  // or LibTorch would start a thread on every core to fill them
    network_->parameters.allocate();
  }

  int fit(const Sample& train, const Sample& valid, const FitOptions& options) override {
    const ComputeScope scope;
    scaling_ = Scaling::fit(train.targets);
    int epochs = 0;
    const auto work = [&] { epochs = train::fit(*network_, config_, train, valid, options); };
    // One rank of a group cannot start again by itself.
    options.group != nullptr ? work() : share_device(options.device, work);
    return epochs;
  }

  Targets predict(const Molecules& molecules) const override {
    const ComputeScope scope;
    const Device processor;
    Targets predicted{.columns = scaling_.mean.size()};
    for (const auto& chunk : chunks(molecules))
      Scorer(*network_, processor, chunk).predict(predicted);
    return scaling_.restore(std::move(predicted));
  }

  Cost cost(const Molecules& molecules) const override {
    return {.nominal_flops = 2 * network_->multiply_adds(mean_size(molecules)),
            .executed_flops = 2 * metered_multiply_adds(molecules),
            .parameters = network_->parameters.count()};
  }

  std::optional<Explanation> explain(const Molecule& molecule, int target) const override {
    if (network_->plan.reads_descriptors()) return std::nullopt;
    const ComputeScope scope;
    auto explanation = train::explain(*network_, molecule, target);
    const double deviation = scaling_.deviation.at(target);
    for (auto* value : {&explanation.predicted, &explanation.baseline}) {
      *value = *value * deviation + scaling_.mean[target];
    }
    for (auto& contribution : explanation.contributions) contribution *= deviation;
    return explanation;
  }

  std::string save() const override {
    return to_bytes(Saved{scaling_, network_->parameters.store()});
  }

  void load(std::string_view bytes) override {
    auto saved = from_bytes<Saved>(bytes);
    const auto targets = scaling_.mean.size();
    if (saved.scaling.mean.size() != targets || saved.scaling.deviation.size() != targets) {
      throw InputError("the number of targets differs");
    }
    network_->parameters.load(saved.tensors);
    scaling_ = std::move(saved.scaling);
  }

  std::unique_ptr<nn::Network> release() { return std::move(network_); }

 private:
  // Sharing grows with the batch, so this meters a few batches like those of training.
  double metered_multiply_adds(Molecules molecules) const {
    constexpr std::size_t kSample = 400;
    const ComputeScope scope;
    Random(0).shuffle(molecules);
    const auto size = std::min<std::size_t>(config_.integer("batch_size"), molecules.size());
    ops::Pass pass(Device().backend(Precision::fp32));
    std::size_t done = 0;
    for (; done < kSample && done + size <= molecules.size(); done += size) {
      const Molecules batch(&molecules[done], &molecules[done] + size);
      network_->forward({network_->plan, wire(network_->plan, batch)});
    }
    return static_cast<double>(pass.multiply_adds()) / static_cast<double>(done);
  }

  std::unique_ptr<nn::Network> network_;
  Config config_;
  Scaling scaling_;
};

}  // namespace

std::unique_ptr<nn::Network> make_network(const ModelSpec& spec, const Config& config, int targets,
                                          std::uint64_t seed) {
  auto network = dynamic_cast<NetworkModel&>(*spec.make(config, targets)).release();
  network->parameters.initialise(seed);
  return network;
}

}  // namespace mogat::train

mogat::ModelSpec mogat::network_spec(std::string name, Space space, const MakeNetwork& make) {
  const bool needs_descriptors = make(space.configure(), 1)->plan.reads_descriptors();
  return {.name = std::move(name),
          .space = std::move(space),
          .network = true,
          .needs_descriptors = needs_descriptors,
          .make = [make](const Config& config, int targets) {
            return std::make_unique<train::NetworkModel>(make(config, targets), config, targets);
          }};
}
