// D-MPNN (Yang et al. 2019), Chemprop's network: states on directed bonds, none of which hears
// its own reverse.
#include "baselines/baselines.hpp"
#include "nn/layers.hpp"
#include "train/network_spec.hpp"

namespace mogat {
namespace {

using namespace nn;

constexpr int kHeadWidth = 300;
constexpr double kAtomsScale = 100;

class Dmpnn : public Network {
 public:
  Dmpnn(const Config& config, int targets)
      : width_(config.integer("width")),
        dropout_(config.real("dropout")),
        first_(plan, kAtomTypes),
        steps_(add_steps(config.integer("layers") - 1)),
        atoms_(plan, kAtomTypes, Via::incoming, steps_.empty() ? first_.id : steps_.back().id),
        members_(plan.members(atoms_.id)),
        input_(scope("input"), kAtomFeatures, kBondFeatures, width_, /*biased=*/false),
        message_(scope("message"), width_, width_, /*biased=*/false),
        output_(scope("output"), width_, kAtomFeatures, width_),
        hidden_(scope("hidden"), width_, kHeadWidth),
        head_(scope("head"), kHeadWidth, targets) {}

  Output forward(const Batch& batch) const override {
    const auto& x = batch.features(kAtomTypes);
    const auto input =
        input_(batch(x, first_.source), batch(batch.features(kBondTypes), first_.type));
    auto h = relu(input);
    for (const auto& step : steps_) {
      h = ops::combine({batch(input, step.input), batch(message_(h), step.upstream)},
                       Activation::relu, dropout_);
    }
    const auto atoms = output_({ops::combine({batch(h, atoms_.others)})}, batch(x, atoms_.self),
                               Activation::relu, dropout_);
    const auto molecule = ops::combine({batch(atoms, members_)}).div(kAtomsScale);
    return {head_(hidden_(molecule, Activation::relu, dropout_))};
  }

  double multiply_adds(const Size& size) const override {
    return size.bonds * (input_.cost() + std::ssize(steps_) * message_.cost()) +
           size.atoms * output_.cost() + hidden_.cost() + head_.cost();
  }

 private:
  struct Step {
    LevelId id;
    LinkId input;
    LinkId upstream;
  };

  std::vector<Step> add_steps(int count) {
    std::vector<Step> steps;
    for (auto below = first_.id; std::ssize(steps) < count; below = steps.back().id) {
      const auto id = plan.add_level(Items::bonds);
      steps.push_back(
          {id, plan.link(id, Via::self, first_.id), plan.link(id, Via::upstream, below)});
    }
    return steps;
  }

  int width_;
  double dropout_;
  BondLevel first_;
  std::vector<Step> steps_;
  AtomLevel atoms_;
  LinkId members_;
  JoinedLinear input_;
  Linear message_;
  JoinedLinear output_;
  Linear hidden_;
  Linear head_;
};

}  // namespace

ModelSpec dmpnn_spec() {
  return network_spec<Dmpnn>("dmpnn", network_space({layers(3, {2, 6}), width(300, {100, 600})}));
}

}  // namespace mogat
