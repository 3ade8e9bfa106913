#include <LightGBM/c_api.h>

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>

#include "baselines/baselines.hpp"
#include "baselines/forest.hpp"
#include "baselines/per_target.hpp"

namespace mogat {
namespace {

// Without validation values nothing can stop the boosting, so it runs this long.
constexpr int kBlindRounds = 300;

void check(int status) {
  if (status != 0) throw TrialError(std::string("LightGBM: ") + LGBM_GetLastError());
}

using Handle = std::unique_ptr<void, int (*)(void*)>;

// `reference` lends its bins, so that validation rows have no say in them.
Handle bin_rows(const Column& column, const std::string& settings, DatasetHandle reference) {
  std::vector<std::int64_t> starts{0};
  std::vector<std::int32_t> features;
  std::vector<float> values;
  for (const auto* molecule : column.molecules) {
    for_each_feature(*molecule, [&](int feature, float value) {
      if (value == 0) return;
      features.push_back(feature);
      values.push_back(value);
    });
    starts.push_back(std::ssize(values));
  }
  DatasetHandle raw = nullptr;
  check(LGBM_DatasetCreateFromCSR(starts.data(), C_API_DTYPE_INT64, features.data(), values.data(),
                                  C_API_DTYPE_FLOAT32, std::ssize(starts), std::ssize(values),
                                  kForestFeatures, settings.c_str(), reference, &raw));
  Handle dataset(raw, LGBM_DatasetFree);
  const std::vector<float> labels(column.values.begin(), column.values.end());
  check(LGBM_DatasetSetField(raw, "label", labels.data(), static_cast<int>(labels.size()),
                             C_API_DTYPE_FLOAT32));
  return dataset;
}

std::string model_text(BoosterHandle booster, int rounds) {
  std::string text;
  for (std::int64_t size = 1 << 22; size > std::ssize(text);) {
    text.resize(size);
    check(LGBM_BoosterSaveModelToString(booster, 0, rounds, C_API_FEATURE_IMPORTANCE_SPLIT,
                                        std::ssize(text), &size, text.data()));
  }
  return text.c_str();  // NOLINT(readability-redundant-string-cstr): it ends at the terminator
}

// Boosts until the validation error has not fallen for `stopping_rounds`.
Forest boost(const Config& config, const Column& train, const Column& valid, std::uint64_t seed,
             const std::function<void(double)>& report) {
  const int smallest_leaf = config.integer("smallest_leaf");
  if (std::ssize(train.values) < 2 * std::int64_t{smallest_leaf}) return {};  // none can be split
  const auto settings = std::format(
      "objective=regression metric=rmse num_threads=1 deterministic=true force_col_wise=true "
      "verbosity=-1 feature_pre_filter=false seed={} learning_rate={} num_leaves={} "
      "min_data_in_leaf={} feature_fraction={} bagging_fraction={} bagging_freq=1",
      seed >> 33, config.real("rate"), config.integer("leaves"), smallest_leaf,
      config.real("column_share"), train.values.size() < 20 ? 1 : config.real("row_share"));
  check(LGBM_SetMaxThreads(1));
  const bool blind = valid.values.empty();
  const auto train_rows = bin_rows(train, settings, nullptr);
  const auto valid_rows = bin_rows(blind ? train : valid, settings, train_rows.get());
  BoosterHandle raw = nullptr;
  check(LGBM_BoosterCreate(train_rows.get(), settings.c_str(), &raw));
  const Handle booster(raw, LGBM_BoosterFree);
  check(LGBM_BoosterAddValidData(raw, valid_rows.get()));

  const int patience = config.integer("stopping_rounds");
  const int rounds = std::min(config.integer("rounds"), blind ? kBlindRounds : INT32_MAX);
  int best_round = 0;
  double best = std::numeric_limits<double>::infinity();
  for (int round = 1; round <= rounds && (patience == 0 || round <= best_round + patience);
       ++round) {
    int exhausted = 0;
    int metrics = 0;
    double rmse = 0;
    check(LGBM_BoosterUpdateOneIter(raw, &exhausted));
    if (exhausted != 0) break;
    check(LGBM_BoosterGetEval(raw, /*data_idx=*/1, &metrics, &rmse));
    if (rmse < best) std::tie(best, best_round) = std::pair(rmse, round);
    if (round % 50 == 0) report(best);
  }
  if (best_round == 0) return {};

  auto forest = Forest::from_lightgbm(model_text(raw, best_round));
  // Should a later LightGBM write its trees differently, no wrong model may come of it.
  const auto& scored = blind ? train : valid;
  const double copied = score(scored.values, forest.predict(scored.molecules)).rmse;
  if (std::abs(copied - best) > 1e-4 * (1 + best)) {
    throw std::logic_error("the trees that this LightGBM writes cannot be read");
  }
  return forest;
}

}  // namespace

ModelSpec trees_spec() {
  return {.name = "trees",
          .space = {{
              {"rate", 0.03, {1e-4, 1}, Range{0.01, 0.2, true}},
              {"leaves", std::int64_t{24}, {2, 4096}, Range{4, 64, true}},
              {"smallest_leaf", std::int64_t{8}, {1, 10'000}, Range{2, 40, true}},
              {"column_share", 0.3, {0.01, 1}, Range{0.05, 0.8, true}},
              {"row_share", 0.8, {0.3, 1}},
              {"rounds", std::int64_t{3000}, {1, 100'000}},
              {"stopping_rounds", std::int64_t{150}, {0, 100'000}},
          }},
          .needs_descriptors = true,
          .make = [](const Config& config, int targets) {
            return std::make_unique<PerTarget<Forest>>(config, targets, boost);
          }};
}

}  // namespace mogat
