// Weave (Kearnes et al. 2016): states for atoms and for all ordered pairs, which update each other.
#include "baselines/baselines.hpp"
#include "nn/layers.hpp"
#include "train/network_spec.hpp"

namespace mogat {
namespace {

using namespace nn;

constexpr int kGraphWidth = 128;

// The level and width of the atoms and pairs that a layer reads.
struct Below {
  LevelId atoms = kAtomTypes;
  LevelId pairs = kPairTypes;
  int atom_width = kAtomFeatures;
  int pair_width = kPairFeatures;
};

// a' = R[R a; sum_u R p_uv], each R its own ReLU(Lin)
struct AtomUpdate {
  AtomUpdate(const Scope& scope, const Below& below, int width)
      : level(scope.plan, below.atoms, Via::partners, below.pairs),
        own(scope / "own", below.atom_width, width),
        partner(scope / "partner", below.pair_width, width),
        update(scope / "update", width, width, width) {}

  Tensor operator()(const Batch& batch, const Tensor& a, const Tensor& p, double dropout) const {
    const auto partners = ops::combine({batch(partner(p, Activation::relu), level.others)});
    return update(batch(own(a, Activation::relu), level.self), {partners}, Activation::relu,
                  dropout);
  }
  double cost(const Size& size) const {
    return size.atoms * (own.cost() + update.cost()) + size.pairs * partner.cost();
  }

  AtomLevel level;
  Linear own;
  Linear partner;
  JoinedLinear update;
};

// p' = R[ReLU(L a_u + M a_v); ReLU(M a_u + L a_v); R p]
struct PairUpdate {
  PairUpdate(const Scope& scope, const Below& below, int width)
      : level(scope.plan.add_level(Items::pairs)),
        self(scope.plan.link(level, Via::self, below.pairs)),
        u(scope.plan.link(level, Via::source, below.atoms)),
        v(scope.plan.link(level, Via::target, below.atoms)),
        left(scope / "left", below.atom_width, width),
        right(scope / "right", below.atom_width, width),
        own(scope / "own", below.pair_width, width),
        from_forth(scope.uniform("update.forth", {width, width}, 3 * width)),
        from_back(scope.uniform("update.back", {width, width}, 3 * width)),
        from_own(scope.uniform("update.own", {width, width}, 3 * width)),
        bias(scope.uniform("update.bias", {width}, 3 * width)) {}

  Tensor operator()(const Batch& batch, const Tensor& a, const Tensor& p) const {
    const auto l = left(a);
    const auto m = right(a);
    const auto forth = ops::combine({batch(l, u), batch(m, v)}, Activation::relu);
    const auto back = ops::combine({batch(m, u), batch(l, v)}, Activation::relu);
    return ops::combine({{ops::linear(forth, from_forth)},
                         {ops::linear(back, from_back)},
                         batch(ops::linear(own(p, Activation::relu), from_own, bias), self)},
                        Activation::relu);
  }
  double cost(const Size& size) const {
    return size.atoms * (left.cost() + right.cost()) +
           size.pairs * (own.cost() + 3.0 * static_cast<double>(from_own.numel()));
  }

  LevelId level;
  LinkId self, u, v;
  Linear left, right, own;
  Tensor from_forth, from_back, from_own, bias;
};

class Weave : public Network {
 public:
  Weave(const Config& config, int targets)
      : dropout_(config.real("dropout")),
        widen_(scope("widen"), config.integer("width"), kGraphWidth),
        norm_(scope("norm"), kGraphWidth),
        gather_(scope("gather"), kBumps.size() * kGraphWidth, kGraphWidth),
        head_(scope("head"), kGraphWidth, targets) {
    const int width = config.integer("width");
    const int layers = config.integer("layers");
    Below below;
    for (int k = 0; k < layers; ++k) {
      atoms_.emplace_back(scope("atoms") / k, below, width);
      if (k + 1 == layers) break;  // nothing would read the last pairs
      pairs_.emplace_back(scope("pairs") / k, below, width);
      below = {atoms_.back().level.id, pairs_.back().level, width, width};
    }
    members_ = plan.members(atoms_.back().level.id);
  }

  Output forward(const Batch& batch) const override {
    auto a = batch.features(kAtomTypes);
    auto p = batch.features(kPairTypes);
    for (std::size_t k = 0; k < atoms_.size(); ++k) {
      const auto next = atoms_[k](batch, a, p, dropout_);
      if (k < pairs_.size()) p = pairs_[k](batch, a, p);
      a = next;
    }
    const auto wide = norm_(widen_(a, Activation::tanh), batch.tally(atoms_.back().level.id));
    return {head_(gather_(ops::histogram(wide, batch[members_]), Activation::tanh))};
  }

  double multiply_adds(const Size& size) const override {
    double total = size.atoms * widen_.cost() + gather_.cost() + head_.cost();
    for (const auto& layer : atoms_) total += layer.cost(size);
    for (const auto& layer : pairs_) total += layer.cost(size);
    return total;
  }

 private:
  double dropout_;
  std::vector<AtomUpdate> atoms_;
  std::vector<PairUpdate> pairs_;
  LinkId members_;
  Linear widen_;
  BatchNorm norm_;
  Linear gather_;
  Linear head_;
};

}  // namespace

ModelSpec weave_spec() {
  return network_spec<Weave>("weave", network_space({layers(2, {1, 3}), width(50, {32, 128})}));
}

}  // namespace mogat
