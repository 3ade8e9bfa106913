#include "store/ensembles.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/blend.hpp"
#include "core/error.hpp"
#include "core/weighted_mean.hpp"
#include "store/journal.hpp"

namespace mogat::store {
namespace {

// A fit or a model with a validation RMSE above this multiple of the best would only do harm.
constexpr double kFurthestBehind = 1.5;

// A fit in an ensemble or a blend.
struct Part {
  const FinishedJob* job;
  bool network;
  Predictions predictions;
  std::vector<double> weights;  // one a target

  double loss() const { return job->outcome.valid_rmse; }
};
using Mixture = std::vector<Part>;

void drop_stragglers(Mixture& parts) {
  if (parts.empty()) return;
  const double best = std::ranges::min_element(parts, {}, &Part::loss)->loss();
  std::erase_if(parts, [&](const Part& part) { return part.loss() > kFurthestBehind * best; });
}

Mixture ensemble_of(const std::vector<const Ended*>& leaders, bool network, const Table& table,
                    const std::filesystem::path& folder) {
  Mixture parts;
  for (const auto* end : leaders) {
    const auto& [valid, test] =
        parts.emplace_back(&end->job, network, read_predictions(folder, end->predictions))
            .predictions;
    const auto& split = table.splits.at(end->job.key.search.split);
    check_shape(valid, split.valid.size(), table);
    check_shape(test, split.test.size(), table);
  }
  drop_stragglers(parts);
  for (auto& part : parts) part.weights.assign(table.measured.columns, 1.0 / std::ssize(parts));
  return parts;
}

// The networks err much alike, so together they count as much as the descriptor models do.
std::vector<double> prior_weights(const Mixture& parts) {
  std::vector<double> prior;
  for (const auto& part : parts) {
    const auto kin = std::ranges::count(parts, part.network, &Part::network);
    prior.push_back((kin == std::ssize(parts) ? 1 : 0.5) / static_cast<double>(kin));
  }
  return prior;
}

// `parts` holds each model's chosen fit, and `measured` is of the validation rows.
Mixture blend_of(Mixture parts, const Targets& measured) {
  drop_stragglers(parts);
  for (std::size_t t = 0; t < measured.columns && !parts.empty(); ++t) {
    std::vector<std::vector<double>> errors;
    for (const auto& part : parts) {
      auto& of_part = errors.emplace_back(part.predictions.valid.column(t));
      std::ranges::transform(of_part, measured.column(t), of_part.begin(), std::minus());
    }
    const auto weights = blend_weights(errors, prior_weights(parts));
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i].weights[t] = weights[i];
  }
  std::erase_if(parts, [](const Part& part) { return std::ranges::max(part.weights) == 0; });
  return parts;
}

void add_split(ModelResult& model, const Mixture& mixture, bool finished, const Table& table) {
  FinishedJob whole{.key = {{table.name, model.name, static_cast<int>(model.splits.size())}}};
  auto& result = model.splits.emplace_back(finished);
  if (mixture.empty()) return;
  double flops = 0;
  WeightedMean predicted;
  for (const auto& [job, network, predictions, weights] : mixture) {
    predicted.add(predictions.test, weights);
    result.members.push_back({job->key, weights});
    if (!std::isnan(job->outcome.flops)) flops += job->outcome.flops;
  }
  if (flops > 0) whole.outcome.flops = flops;
  result.chosen = score_on_test(std::move(whole), predicted.mean(), table);
}

}  // namespace

std::vector<ModelResult> combine(const Study& study, const DatasetResult& dataset,
                                 const Leaders& leaders, const std::filesystem::path& folder) {
  const auto& table = dataset.table;
  std::vector<ModelResult> combined = {{kBlend}};
  for (const auto& model : dataset.models) combined.push_back({ensemble_name(model.name)});
  for (int split = 0; split < std::ssize(table.splits); ++split) {
    Mixture chosen;
    bool finished = true;
    for (std::size_t m = 0; m < study.models.size(); ++m) {
      const auto& model = study.models[m];
      const auto fits = leaders.find({table.name, model.name, split});
      const auto ensemble = fits == leaders.end()
                                ? Mixture()
                                : ensemble_of(fits->second, model.network, table, folder);
      const bool searched = dataset.models[m].splits[split].finished;
      add_split(combined[m + 1], ensemble, searched, table);
      if (!ensemble.empty() && model.name != kFloor) chosen.push_back(ensemble.front());
      finished &= searched;
    }
    const auto measured = table.measured.select(table.splits[split].valid);
    add_split(combined[0], blend_of(std::move(chosen), measured), finished, table);
  }
  std::erase_if(combined, [](const ModelResult& model) {
    return model.name != kBlend && std::ranges::all_of(model.splits, [](const auto& split) {
             return split.members.size() < 2;
           });
  });
  return combined;
}

}  // namespace mogat::store
