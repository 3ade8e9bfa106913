#pragma once

#include <utility>

#include "nn/network.hpp"
#include "ops/ops.hpp"

namespace mogat::nn {

inline Tensor relu(const Tensor& x, double dropout = 0) {
  return ops::combine({{x}}, Activation::relu, dropout);
}
inline Tensor dropout(const Tensor& x, double rate) {
  return ops::combine({{x}}, Activation::none, rate);
}

struct Linear {
  Linear(const Scope& scope, int in, int out, bool biased = true);

  Tensor operator()(const Tensor& x, Activation activation = Activation::none,
                    double dropout = 0) const {
    return ops::combine({{ops::linear(x, weight, bias)}}, activation, dropout);
  }
  double cost() const { return static_cast<double>(weight.numel()); }

  Tensor weight;
  Tensor bias;
};

// Lin [a; b] as W1 a + (W2 b + bias), so that each half runs on its own, fewer, rows.
class JoinedLinear {
 public:
  JoinedLinear(const Scope& scope, int first, int second, int out, bool biased = true);

  Tensor first(const Tensor& a) const { return ops::linear(a, first_); }
  Tensor second(const Tensor& b) const { return ops::linear(b, second_, bias_); }
  // Any links are single.
  Tensor operator()(const ops::Term& a, const ops::Term& b,
                    Activation activation = Activation::none, double dropout = 0) const {
    return ops::combine({{first(a.rows), a.links}, {second(b.rows), b.links}}, activation, dropout);
  }
  double cost() const { return static_cast<double>(first_.numel() + second_.numel()); }

 private:
  Tensor first_;
  Tensor second_;
  Tensor bias_;
};

// Whether a GRU's reset gate scales the state before its product, or that product after.
enum class Reset { before, after };

class Gru {
 public:
  Gru(const Scope& scope, int width, Reset reset);

  Tensor operator()(const Tensor& input, const ops::Term& state) const {
    return ops::gru(input, state, weights_);
  }
  double cost() const { return 2.0 * static_cast<double>(weights_.input.numel()); }

 private:
  ops::GruWeights weights_;
};

class BatchNorm {
 public:
  BatchNorm(const Scope& scope, int width);

  Tensor operator()(const Tensor& x, const Tensor& tally) const;

 private:
  Tensor scale_;
  Tensor shift_;
  Tensor mean_;
  Tensor variance_;
};

// A level of atoms that each read their own row below, and something of the atoms around them.
struct AtomLevel {
  AtomLevel(Plan& plan, LevelId own_below, Via via, LevelId others_below)
      : id(plan.add_level(Items::atoms)),
        self(plan.link(id, Via::self, own_below)),
        others(plan.link(id, via, others_below)) {}

  LevelId id;
  LinkId self;
  LinkId others;
};

// A level of directed bonds that each read their type and the atom that they leave.
struct BondLevel {
  BondLevel(Plan& plan, LevelId atoms)
      : id(plan.add_level(Items::bonds)),
        source(plan.link(id, Via::source, atoms)),
        type(plan.link(id, Via::self, kBondTypes)) {}

  LevelId id;
  LinkId source;
  LinkId type;
};

}  // namespace mogat::nn
