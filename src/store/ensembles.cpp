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

// Fits of one split, each with a weight for each target.
struct Mixture {
  struct Part {
    const FinishedJob* job;
    Predictions predictions;
    std::vector<double> weights;
  };
  std::vector<Part> parts;  // an ensemble's best comes first

  double best_loss() const { return parts.front().job->outcome.valid_rmse; }

  Targets predicted(Targets Predictions::* rows) const {
    WeightedMean mean;
    for (const auto& part : parts) mean.add(part.predictions.*rows, part.weights);
    return mean.mean();
  }
};

Mixture ensemble_of(const std::vector<const Ended*>& leaders, const Table& table,
                    const std::filesystem::path& folder) {
  const auto columns = table.measured.columns;
  Mixture ensemble;
  for (const auto* end : leaders) {
    if (end->job.outcome.valid_rmse > kFurthestBehind * leaders[0]->job.outcome.valid_rmse) break;
    const auto& [valid, test] =
        ensemble.parts.emplace_back(&end->job, read_predictions(folder, end->predictions))
            .predictions;
    const auto& split = table.splits.at(end->job.key.search.split);
    check_shape(valid, split.valid.size(), table);
    check_shape(test, split.test.size(), table);
  }
  for (auto& part : ensemble.parts) part.weights.assign(columns, 1.0 / std::ssize(ensemble.parts));
  return ensemble;
}

// `measured` is of the validation rows.
Mixture blend_of(std::vector<Mixture> ensembles, const Targets& measured) {
  std::erase_if(ensembles, [](const Mixture& ensemble) { return ensemble.parts.empty(); });
  if (ensembles.empty()) return {};
  const double best = std::ranges::min_element(ensembles, {}, &Mixture::best_loss)->best_loss();
  std::erase_if(ensembles,
                [&](const Mixture& e) { return e.best_loss() > kFurthestBehind * best; });

  std::vector<Targets> errors;
  for (const auto& ensemble : ensembles) {
    auto& values = errors.emplace_back(ensemble.predicted(&Predictions::valid)).values;
    std::ranges::transform(values, measured.values, values.begin(), std::minus());
  }
  for (std::size_t t = 0; t < measured.columns; ++t) {
    std::vector<std::vector<double>> of_target;
    of_target.reserve(errors.size());
    for (const auto& of_model : errors) of_target.push_back(of_model.column(t));
    for (auto ensemble = ensembles.begin(); const double weight : blend_weights(of_target)) {
      for (auto& part : (ensemble++)->parts) part.weights[t] *= weight;
    }
  }
  Mixture blend;
  for (auto& ensemble : ensembles) {
    if (std::ranges::max(ensemble.parts[0].weights) == 0) continue;
    std::ranges::move(ensemble.parts, std::back_inserter(blend.parts));
  }
  return blend;
}

void add_split(ModelResult& model, const Mixture& mixture, bool finished, const Table& table) {
  FinishedJob whole{.key = {{table.name, model.name, static_cast<int>(model.splits.size())}}};
  auto& result = model.splits.emplace_back(finished);
  if (mixture.parts.empty()) return;
  double flops = 0;
  for (const auto& [job, predictions, weights] : mixture.parts) {
    result.members.push_back({job->key, weights});
    if (!std::isnan(job->outcome.flops)) flops += job->outcome.flops;
  }
  if (flops > 0) whole.outcome.flops = flops;
  result.chosen = score_on_test(std::move(whole), mixture.predicted(&Predictions::test), table);
}

}  // namespace

std::vector<ModelResult> combine(const DatasetResult& dataset, const Leaders& leaders,
                                 const std::filesystem::path& folder) {
  const auto& table = dataset.table;
  std::vector<ModelResult> combined = {{kBlend}};
  for (const auto& model : dataset.models) combined.push_back({ensemble_name(model.name)});
  for (int split = 0; split < std::ssize(table.splits); ++split) {
    std::vector<Mixture> ensembles;
    bool finished = true;
    for (auto result = combined.begin() + 1; const auto& model : dataset.models) {
      const auto fits = leaders.find({table.name, model.name, split});
      ensembles.push_back(fits == leaders.end() ? Mixture()
                                                : ensemble_of(fits->second, table, folder));
      add_split(*result++, ensembles.back(), model.splits[split].finished, table);
      finished &= model.splits[split].finished;
    }
    const auto measured = table.measured.select(table.splits[split].valid);
    add_split(combined[0], blend_of(std::move(ensembles), measured), finished, table);
  }
  std::erase_if(combined, [](const ModelResult& model) {
    return model.name != kBlend && std::ranges::all_of(model.splits, [](const auto& split) {
             return split.members.size() < 2;
           });
  });
  return combined;
}

}  // namespace mogat::store
