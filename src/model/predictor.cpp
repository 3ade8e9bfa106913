#include "model/predictor.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "core/weighted_mean.hpp"

namespace mogat {
namespace {

// Moves a running mean by `share` of the way to `values`. The shorter goes on in zeros, and an
// empty one leaves no mean.
void approach(std::vector<double>& mean, std::vector<double> values, double share) {
  const auto size = mean.empty() || values.empty() ? 0 : std::max(mean.size(), values.size());
  mean.resize(size);
  values.resize(size);
  for (std::size_t i = 0; i < size; ++i) mean[i] += share * (values[i] - mean[i]);
}

}  // namespace

Predictor::Predictor(ModelFile file, const FindModel& find_model)
    : file_(std::move(file)), training_(file_.training) {
  for (auto& member : file_.members) {
    const auto& spec = find_model(member.model);
    needs_descriptors_ |= spec.needs_descriptors;
    const auto targets = static_cast<int>(file_.target_names.size());
    models_.push_back(spec.make(spec.space.configure(member.settings), targets));
    models_.back()->load(std::exchange(member.state, {}));
  }
}

Predictor Predictor::open(const std::filesystem::path& path, const FindModel& find_model) {
  auto file = read_model(path);
  try {
    return {std::move(file), find_model};
  } catch (const InputError& error) {
    throw InputError(path.string() + " is damaged, or from a newer MoGAT: " + error.what());
  }
}

Calibration Predictor::calibration(std::size_t target) const {
  return calibrate(file_.residuals.column(target), file_.residual_rows,
                   file_.disagreements.column(target));
}

Prediction Predictor::predict(const Molecules& molecules) const {
  if (molecules.empty()) return {};
  std::map<int, WeightedMean> splits;
  for (std::size_t i = 0; const auto& member : file_.members) {
    splits[member.split].add(models_[i++]->predict(molecules), member.weights);
  }
  WeightedMean mean;
  WeightedMean disagreement;
  for (const auto& [index, split] : splits) {
    mean.add(split.mean(), split.total_weights());
    disagreement.add(split.variance(), split.total_weights());
  }
  return {mean.mean(), disagreement.mean()};
}

std::optional<Explanation> Predictor::explain(const Molecule& molecule, int target) const {
  std::optional<Explanation> mean;
  double total = 0;
  for (std::size_t i = 0; i < models_.size(); ++i) {
    const double weight = file_.members[i].weights[target];
    if (weight == 0) continue;
    const auto one = models_[i]->explain(molecule, target);
    if (!one) return std::nullopt;
    if (!mean) mean = one;
    total += weight;
    const double share = weight / total;
    mean->predicted += share * (one->predicted - mean->predicted);
    mean->baseline += share * (one->baseline - mean->baseline);
    approach(mean->contributions, one->contributions, share);
    approach(mean->attention, one->attention, share);
    approach(mean->order_weights, one->order_weights, share);
  }
  return mean;
}

}  // namespace mogat
