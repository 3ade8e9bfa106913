// A graph convolutional network (Kipf and Welling 2017), in the shape that DGL-LifeSci gives it,
// and `hybrid`, which joins descriptors to its readout.
#include <ATen/ops/tensor.h>

#include "baselines/baselines.hpp"
#include "model/descriptor_scaling.hpp"
#include "nn/layers.hpp"
#include "train/network_spec.hpp"

namespace mogat {
namespace {

using namespace nn;

constexpr int kHeadWidth = 128;

// BatchNorm(dropout(ReLU(Lin(sum of self and neighbours)) + ReLU(Lin h)))
struct Convolution {
  Convolution(const Scope& scope, LevelId below, int in, int out)
      : level(scope.plan, below, Via::neighbours, below),
        members(scope.plan.members(level.id)),
        convolve(scope / "convolve", in, out),
        residual(scope / "residual", in, out),
        norm(scope / "norm", out) {}

  Tensor operator()(const Batch& batch, const Tensor& h, double dropout) const {
    const auto projected = ops::linear(h, convolve.weight);
    const auto convolved = ops::combine(
        {batch(projected, level.self), batch(projected, level.others), {convolve.bias}},
        Activation::relu);
    const auto sum = ops::combine({{convolved}, batch(residual(h, Activation::relu), level.self)},
                                  Activation::none, dropout);
    return norm(sum, batch.tally(level.id));
  }

  AtomLevel level;
  LinkId members;
  Linear convolve;
  Linear residual;
  BatchNorm norm;
};

class Gcn : public Network {
 public:
  Gcn(const Config& config, int targets)
      : width_(config.integer("width")),
        dropout_(config.real("dropout")),
        gate_(scope("gate"), width_, 1),
        hidden_(scope("hidden"), width_, width_, kHeadWidth),
        norm_(scope("norm"), kHeadWidth),
        head_(scope("head"), kHeadWidth, targets) {
    layers_.emplace_back(scope("layers") / 0, kAtomTypes, kAtomFeatures, width_);
    for (int k = 1; k < config.integer("layers"); ++k) {
      layers_.emplace_back(scope("layers") / k, layers_.back().level.id, width_, width_);
    }
  }

  Output forward(const Batch& batch) const override {
    auto h = batch.features(kAtomTypes);
    for (const auto& layer : layers_) h = layer(batch, h, dropout_);
    const auto members = layers_.back().members;
    const auto sum = ops::combine({batch(h.mul(gate_(h).sigmoid()), members)});
    const auto hidden = hidden_({sum}, {ops::maximum(h, batch[members])}, Activation::relu);
    return {head_(norm_(hidden, batch.tally(kMolecules)))};
  }

  double multiply_adds(const Size& size) const override {
    double each_atom = gate_.cost();
    for (const auto& layer : layers_) each_atom += layer.convolve.cost() + layer.residual.cost();
    return size.atoms * each_atom + hidden_.cost() + head_.cost();
  }

 private:
  int width_;
  double dropout_;
  std::vector<Convolution> layers_;
  Linear gate_;
  JoinedLinear hidden_;
  BatchNorm norm_;
  Linear head_;
};

// gcn + Lin(dropout(ReLU(Lin descriptors))), which is one last map of both readouts, joined.
class Hybrid : public Gcn {
 public:
  Hybrid(const Config& config, int targets)
      : Gcn(config, targets),
        dropout_(config.real("descriptor_dropout")),
        mean_(scope("descriptors").constant("mean", kDescriptors, 0, false)),
        deviation_(scope("descriptors").constant("deviation", kDescriptors, 1, false)),
        hidden_(scope("descriptors") / "hidden", kDescriptors, kHeadWidth),
        head_(scope("descriptors") / "head", kHeadWidth, targets) {
    plan.read_descriptors();
  }

  void observe(const Molecules& training) override {
    const auto scaling = descriptor_scaling(training);
    mean_.copy_(at::tensor(scaling.mean));
    deviation_.copy_(at::tensor(scaling.deviation));
  }

  Output forward(const Batch& batch) const override {
    const auto scaled = batch.features(kMolecules).sub(mean_).div_(deviation_).nan_to_num_();
    const auto x = scaled.clamp_(-kDescriptorClip, kDescriptorClip);
    return {Gcn::forward(batch).predicted.add(head_(hidden_(x, Activation::relu, dropout_)))};
  }

  double multiply_adds(const Size& size) const override {
    return Gcn::multiply_adds(size) + hidden_.cost() + head_.cost();
  }

 private:
  double dropout_;
  Tensor mean_;
  Tensor deviation_;
  Linear hidden_;
  Linear head_;
};

Space gcn_space() {
  return network_space({layers(2, {1, 5}), width(128, {32, 300})}, {.learning_rate = 0.003});
}

}  // namespace

ModelSpec gcn_spec() { return network_spec<Gcn>("gcn", gcn_space()); }

ModelSpec hybrid_spec() {
  auto space = gcn_space();
  space.hyperparameters.push_back({"descriptor_dropout", 0.2, {0, 0.95}});
  return network_spec<Hybrid>("hybrid", std::move(space));
}

}  // namespace mogat
