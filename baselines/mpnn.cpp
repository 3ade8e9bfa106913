// MPNN (Gilmer et al. 2017): messages through a matrix that each bond's features choose, a GRU
// update, and Set2Set (Vinyals et al. 2016) to read out.
#include <ATen/ops/cat.h>

#include "baselines/baselines.hpp"
#include "nn/layers.hpp"
#include "train/network_spec.hpp"

namespace mogat {
namespace {

using namespace nn;

constexpr int kEdgeWidth = 128;
constexpr int kLstmLayers = 3;

Tensor squash(const Tensor& x) { return ops::combine({{x}}, Activation::tanh); }

// An LSTM reads the molecule, and asks for the next attention-weighted sum of its atoms.
class Set2Set {
 public:
  Set2Set(const Scope& scope, int width, int steps) : width_(width), steps_(steps) {
    for (int k = 0; k < kLstmLayers; ++k) {
      const int in = k == 0 ? 2 * width : width;
      const auto layer = scope / k;
      lstm_.push_back({layer.uniform("weight", {4L * width, in + width}, width),
                       layer.uniform("bias", {4L * width}, width)});
    }
  }

  // -> [molecules, 2 * width]
  Tensor operator()(const Tensor& atoms, const ops::Links& members) const {
    // The first step has read no molecule yet, so one row serves them all.
    const auto zeros = atoms.new_zeros({1, width_});
    std::vector<Tensor> hidden(kLstmLayers, zeros);
    std::vector<Tensor> cell(kLstmLayers, zeros);
    auto x = at::cat({zeros, zeros}, 1);
    for (int step = 0; step < steps_; ++step) {
      for (int k = 0; k < kLstmLayers; ++k) {
        const auto joined = at::cat({x, hidden[k].expand({x.size(0), -1})}, 1);
        const auto gates = ops::linear(joined, lstm_[k].weight, lstm_[k].bias);
        const auto parts = gates.split_with_sizes({3L * width_, width_}, 1);
        const auto open =
            ops::combine({{parts[0]}}, Activation::sigmoid).chunk(3, 1);  // in, keep, out
        cell[k] = open[1].mul(cell[k]).addcmul(open[0], squash(parts[1]));
        x = hidden[k] = open[2].mul(squash(cell[k]));
      }
      x = x.expand({members.rows(), -1}).contiguous();
      x = at::cat({x, ops::attend({.queries = x}, atoms, members).rows}, 1);
    }
    return x;
  }

  double cost(const Size& size) const {
    double each_step = 2 * size.atoms * width_;
    for (const auto& layer : lstm_) each_step += static_cast<double>(layer.weight.numel());
    return steps_ * each_step;
  }

 private:
  struct Layer {
    Tensor weight;
    Tensor bias;
  };

  int width_;
  int steps_;
  std::vector<Layer> lstm_;
};

class Mpnn : public Network {
 public:
  Mpnn(const Config& config, int targets)
      : width_(config.integer("width")),
        dropout_(config.real("dropout")),
        embed_(scope("embed"), kAtomFeatures, width_),
        edge_hidden_(scope("edge_hidden"), kBondFeatures, kEdgeWidth),
        edge_matrix_(scope("edge_matrix"), kEdgeWidth, width_ * width_),
        bias_(scope("message").constant("bias", width_, 0, true)),
        gru_(scope("gru"), width_, Reset::after),
        readout_(scope("set2set"), width_, config.integer("readout_steps")),
        hidden_(scope("hidden"), 2 * width_, width_),
        head_(scope("head"), width_, targets) {
    LevelId atoms = kAtomTypes;
    for (int k = 0; k < config.integer("layers"); ++k) {
      const BondLevel bonds(plan, atoms);
      steps_.push_back({bonds, {plan, atoms, Via::incoming, bonds.id}});
      atoms = steps_.back().atoms.id;
    }
    members_ = plan.members(atoms);
  }

  Output forward(const Batch& batch) const override {
    const auto matrices = edge_matrix_(edge_hidden_(batch.features(kBondTypes), Activation::relu))
                              .view({-1, width_, width_});
    auto h = embed_(batch.features(kAtomTypes), Activation::relu);
    for (const auto& [bonds, atoms] : steps_) {
      const auto sources = ops::combine({batch(h, bonds.source)});
      const auto messages = ops::typed_linear(sources, matrices, batch[bonds.type]);
      h = gru_(ops::combine({batch(messages, atoms.others), {bias_}}, Activation::relu, dropout_),
               batch(h, atoms.self));
    }
    return {head_(hidden_(readout_(h, batch[members_]), Activation::relu, dropout_))};
  }

  double multiply_adds(const Size& size) const override {
    const double each_step = size.bonds * width_ * width_ + size.atoms * gru_.cost();
    return size.atoms * embed_.cost() + size.bonds * (edge_hidden_.cost() + edge_matrix_.cost()) +
           std::ssize(steps_) * each_step + readout_.cost(size) + hidden_.cost() + head_.cost();
  }

 private:
  struct Step {
    BondLevel bonds;
    AtomLevel atoms;
  };

  int width_;
  double dropout_;
  Linear embed_;
  Linear edge_hidden_;
  Linear edge_matrix_;
  Tensor bias_;
  Gru gru_;
  std::vector<Step> steps_;
  LinkId members_;
  Set2Set readout_;
  Linear hidden_;
  Linear head_;
};

}  // namespace

ModelSpec mpnn_spec() {
  // The edge network has 128 * width^2 weights.
  return network_spec<Mpnn>("mpnn", network_space({layers(6, {2, 6}), readout_steps(6, {1, 6}),
                                                   width(64, {32, 128}, 512)}));
}

}  // namespace mogat
