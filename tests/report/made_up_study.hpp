#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "store/history.hpp"
#include "store/journal.hpp"

// A study whose scores are drawn at random around errors that are given, so that a report of any
// size can be made without training.
namespace mogat::report {

struct MadeUpModel {
  std::string name;
  double error;         // its RMSE at the best learning rate, in the target's unit
  double flops = 0;     // 0: it has none
  int fails_every = 0;  // 1: every trial fails
};

class MadeUpStudy {
 public:
  MadeUpStudy(std::vector<store::Table> tables, std::vector<MadeUpModel> models, int trials)
      : tables_(std::move(tables)), models_(std::move(models)), study_{.trials = trials} {
    const Space space{{{"width", std::int64_t{200}, {1, 1000}, Range{30, 300}},
                       {"layers", std::int64_t{2}, {1, 10}, Range{2, 6}},
                       {"dropout", 0.2, {0, 1}, Range{0, 0.5}},
                       {"learning_rate", 0.003, {0, 1}, Range{3e-4, 1e-2, true}},
                       {"weight_decay", 1e-5, {0, 1}, Range{1e-6, 1e-2, true}},
                       {"batch_size", std::int64_t{200}, {1, 1000}}}};
    for (const auto& model : models_) study_.models.push_back({model.name, space, model.flops > 0});
  }

  // Writes the journal, as far as the first `searches` searches.
  void write(const std::filesystem::path& folder, int searches = 1'000'000) {
    store::Began began{.study = study_,
                       .run = {"mogat-sweep",
                               "2027-01-05T09:30:00Z",
                               1,
                               {{"mogat", "0.1.0"}},
                               {{"processor", "none"}}},
                       .tables = tables_};
    for (const auto& table : tables_) {
      began.datasets.push_back(table.name);
      began.planned_jobs += std::ssize(table.splits) * std::ssize(models_) * study_.trials;
    }
    store::Journal journal(folder);
    journal.begin(began);
    for (const auto& table : tables_) {
      for (const auto& model : models_) {
        for (int split = 0; split < std::ssize(table.splits) && searches-- > 0; ++split) {
          search(journal, table, model, split);
        }
      }
    }
    journal.commit();
    journal.close();
  }

 private:
  static double normal(Random& random) {
    return std::sqrt(-2 * std::log(1 - random.uniform())) *
           std::cos(2 * std::numbers::pi * random.uniform());
  }

  Config draw_config() {
    auto config = study_.models[0].space.configure();
    for (const auto& parameter : study_.models[0].space.hyperparameters) {
      if (!parameter.search) continue;
      const auto [low, high, log] = *parameter.search;
      const double value =
          log ? low * std::pow(high / low, random_.uniform()) : random_.uniform(low, high);
      const bool whole = std::holds_alternative<std::int64_t>(parameter.standard);
      config.values[parameter.key] =
          whole ? Value(std::int64_t{std::llround(value)}) : Value(value);
    }
    return config;
  }

  // Most of a molecule's error is the same for every model, as it is for real ones.
  Targets predict(const store::Table& table, const std::vector<std::int32_t>& rows, double error) {
    auto predicted = table.measured.select(rows);
    for (std::size_t i = 0; double& value : predicted.values) {
      Random shared(rows[i++ / predicted.columns]);
      const double difficulty = std::sqrt(-std::log(1 - shared.uniform()));
      if (std::isnan(value)) value = 0;
      value += error * difficulty * (0.9 * normal(shared) + 0.436 * normal(random_));
    }
    return predicted;
  }

  void search(store::Journal& journal, const store::Table& table, const MadeUpModel& model,
              int split) {
    const store::SearchKey key{table.name, model.name, split};
    for (int trial = 0; trial < study_.trials; ++trial) {
      const auto config = trial == 0 ? study_.models[0].space.configure() : draw_config();
      // Only the learning rate matters.
      const double error =
          model.error * (1 + 0.1 * std::pow(std::log(config.real("learning_rate") / 1e-3), 2));
      store::Outcome outcome{.epochs = 100,
                             .valid_rmse = error * random_.uniform(0.9, 1.1),
                             .seconds = random_.uniform(2, 9)};
      if (model.flops > 0) {
        outcome.flops =
            model.flops * config.integer("layers") * std::pow(config.integer("width") / 200.0, 2);
        outcome.executed_flops = outcome.flops / 4;
        outcome.parameters = outcome.flops / 30;
      }
      if (model.fails_every > 0 && (trial + 1) % model.fails_every == 0) {
        outcome = {.failure = "the loss is not finite"};
      }
      journal.end({{key, trial, study_.epochs}, config, outcome},
                  {.valid = predict(table, table.splits[split].valid, error),
                   .test = predict(table, table.splits[split].test, error)},
                  "");
    }
    journal.finish_search({key, study_.trials});
  }

  std::vector<store::Table> tables_;
  std::vector<MadeUpModel> models_;
  store::Study study_;
  Random random_{1};
};

}  // namespace mogat::report
