#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "report/ranking.hpp"

// Studies whose truth is known. Each draws a fresh dataset of ESOL's size and splits it again and
// again, so that its scores are correlated for the same reason as real ones.
namespace mogat::report {

enum class Learner {
  kStable,  // a molecule's error is the same in every split: the hardest case for the test
  kNoisy,   // a tenth of the error's variance is drawn again by every fit
  kFitted,  // group means, learnt from the split's training rows
};

struct Scenario {
  Learner learner = Learner::kStable;
  int splits = 5;
  bool kfold = false;
  // True RMSE of each model, relative to the others. Models 0 and 1 are the declared pair.
  std::vector<double> rmse;
};

class Simulation {
 public:
  Simulation(Scenario scenario, std::uint64_t seed)
      : scenario_(std::move(scenario)), random_(seed), rows_(kMolecules) {
    std::ranges::iota(rows_, 0);
  }

  Ranking run_study() {
    draw_dataset();
    const int tested = kMolecules / (scenario_.kfold ? kFolds : 10);
    const int trained = kMolecules - tested - kMolecules / 10;
    std::vector<std::vector<double>> rmse(scenario_.rmse.size());
    for (int split = 0; split < scenario_.splits; ++split) {
      if (scenario_.kfold && split % kFolds != 0) {
        std::ranges::rotate(rows_, rows_.begin() + tested);
      } else {
        random_.shuffle(rows_);
      }
      for (std::size_t m = 0; m < rmse.size(); ++m) {
        const std::span<const int> rows = rows_;
        rmse[m].push_back(scenario_.rmse[m] * score(m, rows.last(trained), rows.first(tested)));
      }
    }
    return Ranking::of(rmse, static_cast<double>(tested) / trained, ModelPair(0, 1));
  }

  // The share of studies whose ranking has the property.
  double rate(int studies, const auto& property) {
    int count = 0;
    for (int i = 0; i < studies; ++i) count += property(run_study()) ? 1 : 0;
    return static_cast<double>(count) / studies;
  }

  // Another model is truly as good as the one named, or better.
  bool names_false_winner(const Ranking& ranking) const {
    const auto winner = ranking.winner();
    const auto as_good = [&](double rmse) { return rmse <= scenario_.rmse[*winner]; };
    return winner && std::ranges::count_if(scenario_.rmse, as_good) > 1;
  }

 private:
  static constexpr int kMolecules = 1130, kFolds = 5, kGroups = 100;
  static constexpr double kShared = 0.8;  // of the error's variance, among the models

  double normal() {
    return std::sqrt(-2 * std::log(1 - random_.uniform())) *
           std::cos(2 * std::numbers::pi * random_.uniform());
  }

  void draw_dataset() {
    const auto models = scenario_.rmse.size();
    const double own = 1 - kShared - (scenario_.learner == Learner::kNoisy ? 0.1 : 0);
    errors_.assign(models, std::vector<double>(kMolecules));
    groups_.assign(models, std::vector<std::uint64_t>(kMolecules));
    difficulty_.resize(kMolecules);
    measured_.resize(kMolecules);
    for (int row = 0; row < kMolecules; ++row) {
      // An exponential variance makes the errors Laplace, as heavy-tailed as real ones.
      difficulty_[row] = std::sqrt(-std::log(1 - random_.uniform()));
      const double shared = normal();
      measured_[row] = difficulty_[row] * shared;
      for (std::size_t m = 0; m < models; ++m) {
        if (scenario_.learner == Learner::kFitted) {
          // Each model sees one factor of several that matter equally.
          groups_[m][row] = random_.below(kGroups);
          measured_[row] += groups_[m][row] % 2 == 0 ? 0.3 : -0.3;
        } else {
          errors_[m][row] =
              difficulty_[row] * (std::sqrt(kShared) * shared + std::sqrt(own) * normal());
        }
      }
    }
  }

  double score(std::size_t model, std::span<const int> train, std::span<const int> test) {
    std::array<double, kGroups> total{};
    std::array<double, kGroups> count{};
    if (scenario_.learner == Learner::kFitted) {
      for (const int row : train) {
        total[groups_[model][row]] += measured_[row];
        count[groups_[model][row]] += 1;
      }
    }
    double squares = 0;
    for (const int row : test) {
      double error = errors_[model][row];
      if (scenario_.learner == Learner::kNoisy) {
        error += difficulty_[row] * std::sqrt(0.1) * normal();
      } else if (scenario_.learner == Learner::kFitted) {
        error = total[groups_[model][row]] / (count[groups_[model][row]] + 1) - measured_[row];
      }
      squares += error * error;
    }
    return std::sqrt(squares / static_cast<double>(test.size()));
  }

  Scenario scenario_;
  Random random_;
  std::vector<int> rows_;
  std::vector<double> difficulty_, measured_;
  std::vector<std::vector<double>> errors_;
  std::vector<std::vector<std::uint64_t>> groups_;
};

}  // namespace mogat::report
