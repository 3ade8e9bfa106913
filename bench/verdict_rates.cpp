// How often the verdict names a false winner, and which true gaps it finds: the figures of
// docs/statistics.md. Usage: scripts/build verdict_rates && build/bin/verdict_rates
#include <algorithm>
#include <format>
#include <iostream>

#include "tests/report/simulation.hpp"

namespace {

using mogat::report::Comparison;
using mogat::report::Learner;
using mogat::report::Ranking;
using mogat::report::Simulation;

constexpr int kStudies = 5000;
constexpr int kStudiesForPower = 1000;

struct Design {
  const char* name;
  int splits;
  bool kfold;
};

// Of the three learners, the worst.
void print_false_rates(const Design& design, const char* field, const std::vector<double>& rmse) {
  double winners = 0;
  double claims = 0;
  for (const auto learner : {Learner::kStable, Learner::kNoisy, Learner::kFitted}) {
    Simulation simulation({learner, design.splits, design.kfold, rmse}, 1);
    int named = 0;
    const auto is_false = [&](const Comparison& pair) {
      return pair.significant() && rmse[pair.better] >= rmse[pair.worse];
    };
    claims = std::max(claims, simulation.rate(kStudies, [&](const Ranking& ranking) {
      named += simulation.names_false_winner(ranking) ? 1 : 0;
      return std::ranges::any_of(ranking.against_leader(), is_false);
    }));
    winners = std::max(winners, static_cast<double>(named) / kStudies);
  }
  std::cout << std::format("{}, {}: false winner {:.1f}%, any false lead {:.1f}%\n", design.name,
                           field, 100 * winners, 100 * claims)
            << std::flush;
}

// The lead of model 0 over all the others at which it is named the winner 80% of the time.
void print_gap(const Design& design, int models) {
  double low = 0;
  double high = 0.64;
  while (high - low > 0.003) {
    const double gap = (low + high) / 2;
    std::vector<double> rmse(models, 1 + gap);
    rmse[0] = 1;
    Simulation simulation({Learner::kNoisy, design.splits, design.kfold, rmse}, 2);
    const double power = simulation.rate(
        kStudiesForPower, [](const Ranking& ranking) { return ranking.winner() == 0U; });
    (power < mogat::report::kPower ? low : high) = gap;
  }
  std::cout << std::format("{}, {} models: finds a gap of {:.1f}% of the RMSE\n", design.name,
                           models, 100 * high)
            << std::flush;
}

}  // namespace

int main() {
  for (const Design design :
       {Design{"5 splits", 5, false}, {"25 splits", 25, false}, {"5x5 folds", 25, true}}) {
    print_false_rates(design, "2 equal models", {1, 1});
    print_false_rates(design, "5 equal models", {1, 1, 1, 1, 1});
    print_false_rates(design, "2 equal ahead of 3", {2, 2, 1, 1, 2});
    for (const int models : {2, 5}) print_gap(design, models);
  }
}
