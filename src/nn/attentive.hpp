#pragma once

#include <vector>

#include "core/hyperparameters.hpp"
#include "nn/layers.hpp"

// The parts of AttentiveFP (Xiong et al. 2020), which MoGAT shares.
namespace mogat::nn {

struct AttentiveShape {
  explicit AttentiveShape(const Config& config);

  int width;
  int rounds;
  int readout_steps;
  double dropout;
  Reset reset;
};

// The atoms after a round: [rows, width] each.
struct AtomStates {
  Tensor h;
  Tensor active;   // ReLU(h)
  Tensor dropped;  // what enters attention: the same, after dropout
};

// h = GRU(attend(q, {m}), h): scores LeakyReLU(Lin [q; m]), context ELU(sum softmax * Lin m).
struct AttentiveUpdate {
  AttentiveUpdate(const Scope& scope, const AttentiveShape& shape);

  double cost(double queries, double messages) const;

  JoinedLinear score;
  Linear value;
  Gru gru;
};

// The rounds of attention over neighbours.
class AttentiveRounds {
 public:
  AttentiveRounds(const Scope& scope, const AttentiveShape& shape);

  // One entry a round.
  std::vector<AtomStates> operator()(const Batch& batch) const;
  LevelId level(int round) const { return rounds_[round].level.id; }
  double cost(const Size& size) const;

 private:
  struct Round {
    AtomLevel level;
    AttentiveUpdate update;
  };

  double dropout_;
  Linear embed_;
  JoinedLinear message_;
  BondLevel bonds_;
  std::vector<Round> rounds_;
};

// A virtual node that attends to all atoms of its molecule, several times over.
class AttentiveReadout {
 public:
  AttentiveReadout(const Scope& scope, const AttentiveShape& shape, LevelId atoms);

  // The molecules [molecules, width], and the weights of the last step.
  ops::Attended operator()(const Batch& batch, const AtomStates& atoms) const;
  double cost(const Size& size) const { return steps_ * update_.cost(1, size.atoms); }

 private:
  int steps_;
  double dropout_;
  LinkId members_;
  AttentiveUpdate update_;
};

}  // namespace mogat::nn
