#include "nn/attentive.hpp"

namespace mogat::nn {

AttentiveShape::AttentiveShape(const Config& config)
    : width(config.integer("width")),
      rounds(config.integer("layers")),
      readout_steps(config.integer("readout_steps")),
      dropout(config.real("dropout")),
      reset(config.text("reset") == "before" ? Reset::before : Reset::after) {}

AttentiveUpdate::AttentiveUpdate(const Scope& scope, const AttentiveShape& shape)
    : score(scope / "score", shape.width, shape.width, 1),
      value(scope / "value", shape.width, shape.width),
      gru(scope / "gru", shape.width, shape.reset) {}

double AttentiveUpdate::cost(double queries, double messages) const {
  const auto weighting = static_cast<double>(value.bias.numel());
  return messages * (score.cost() + value.cost() + weighting) + queries * gru.cost();
}

AttentiveRounds::AttentiveRounds(const Scope& scope, const AttentiveShape& shape)
    : dropout_(shape.dropout),
      embed_(scope / "embed", kAtomFeatures, shape.width),
      message_(scope / "message", kAtomFeatures, kBondFeatures, shape.width),
      bonds_(scope.plan, kAtomTypes) {
  // The first round reads bonds with the atoms that they leave, and the rest read atoms alone.
  rounds_.push_back({{scope.plan, kAtomTypes, Via::incoming, bonds_.id}, {scope / 0, shape}});
  for (int k = 1; k < shape.rounds; ++k) {
    const auto below = level(k - 1);
    rounds_.push_back({{scope.plan, below, Via::neighbours, below}, {scope / k, shape}});
  }
}

std::vector<AtomStates> AttentiveRounds::operator()(const Batch& batch) const {
  const auto& x = batch.features(kAtomTypes);
  auto h = embed_(x, Activation::leaky_relu);
  auto queries = dropout(h, dropout_);
  auto messages = message_(batch(x, bonds_.source), batch(batch.features(kBondTypes), bonds_.type),
                           Activation::leaky_relu, dropout_);
  std::vector<AtomStates> states;
  for (const auto& [level, update] : rounds_) {
    const ops::Scores scores{.own = ops::combine({batch(update.score.first(queries), level.self)}),
                             .theirs = update.score.second(messages)};
    const auto context =
        ops::attend(scores, update.value(messages), batch[level.others], Activation::elu);
    h = update.gru(context.rows, batch(h, level.self));
    const auto active = relu(h);
    queries = messages = dropout(active, dropout_);
    states.push_back({h, active, messages});
  }
  return states;
}

double AttentiveRounds::cost(const Size& size) const {
  double total = size.atoms * embed_.cost() + size.bonds * message_.cost();
  for (const auto& round : rounds_) total += round.update.cost(size.atoms, size.bonds);
  return total;
}

AttentiveReadout::AttentiveReadout(const Scope& scope, const AttentiveShape& shape, LevelId atoms)
    : steps_(shape.readout_steps),
      dropout_(shape.dropout),
      members_(scope.plan.members(atoms)),
      update_(scope, shape) {}

ops::Attended AttentiveReadout::operator()(const Batch& batch, const AtomStates& atoms) const {
  ops::Attended g{ops::combine({batch(atoms.active, members_)})};
  ops::Scores scores{.theirs = update_.score.second(atoms.dropped)};
  for (int step = 0; step < steps_; ++step) {
    scores.own = update_.score.first(relu(g.rows, dropout_));
    // The weights sum to 1, so the value map can wait until the atoms are pooled.
    const auto [pooled, weights] = ops::attend(scores, atoms.dropped, batch[members_]);
    g = {update_.gru(update_.value(pooled, Activation::elu), {g.rows}), weights};
  }
  return g;
}

}  // namespace mogat::nn
