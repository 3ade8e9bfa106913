#include "report/statistics.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "report/error_distribution.hpp"
#include "report/ranking.hpp"
#include "tests/report/simulation.hpp"

// Expected values come from scipy.stats (t, nct, spearmanr, f_oneway, gennorm.fit) and from
// statsmodels' multipletests.
namespace mogat::report {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;
using Values = std::vector<double>;

PairedTest example() {
  return PairedTest::of(Values{0.031, -0.012, 0.054, 0.020, 0.047}, 113.0 / 902);
}

TEST(PairedTest, MatchesScipy) {
  const auto test = example();
  EXPECT_NEAR(test.standard_error(), 0.014845042174472344, 1e-12);
  EXPECT_NEAR(test.p_value(), 0.13233734928402682, 1e-12);
  EXPECT_NEAR(test.interval().low, -0.013216444681768545, 1e-12);
  EXPECT_NEAR(test.interval().high, 0.06921644468176855, 1e-12);
  EXPECT_NEAR(test.effect_size(), 1.075730250553418, 1e-12);
}

TEST(PairedTest, PowerMatchesScipy) {
  const auto test = example();
  EXPECT_NEAR(test.power(0.05), 0.30560083825773, 1e-9);
  EXPECT_NEAR(test.detectable_gap(0.05), 0.055833098195341706, 1e-7);
  EXPECT_EQ(test.splits_needed(0.05), 59);
  EXPECT_EQ(test.splits_needed(0.005), std::nullopt);  // 58% at a thousand splits
}

TEST(PairedTest, DetectableGapHasTheStatedPowerAtAnySize) {
  for (const int splits : {2, 3, 5, 25, 1000}) {
    for (const double significance : {0.05, 0.05 / 27}) {
      PairedTest test{splits, 0.125, {.mean = 0, .deviation = 1}};
      test.difference.mean = test.detectable_gap(significance);
      EXPECT_NEAR(test.power(significance), kPower, 1e-5) << splits << " " << significance;
    }
  }
}

TEST(PairedTest, IsImpossibleWithOneSplitOrRepeatsOfIt) {
  for (const auto& differences : {Values{0.3}, Values{0.1, 0.1, 0.1}, Values{0, 0}}) {
    const auto test = PairedTest::of(differences, 0.125);
    EXPECT_TRUE(std::isnan(test.p_value()));
    EXPECT_EQ(test.splits_needed(0.05), std::nullopt);
  }
}

TEST(Holm, MatchesStatsmodels) {
  EXPECT_THAT(holm(Values{0.01, 0.04, 0.03, 0.005, 0.6, 0.03}),
              Pointwise(DoubleNear(1e-15), Values{0.05, 0.12, 0.12, 0.03, 0.6, 0.12}));
  EXPECT_THAT(holm(Values{NAN, 0.01, 0.7}), ElementsAre(testing::IsNan(), 0.03, 1));
}

TEST(Spearman, MatchesScipyWithTies) {
  EXPECT_NEAR(spearman(Values{1, 2, 2, 4, 7, 7, 9}, Values{3, 1, 4, 4, 8, 5, 6}),
              0.8532469179729296, 1e-12);
}

TEST(ExplainedShare, MatchesAnalysisOfVariance) {
  EXPECT_NEAR(explained_share({{1, 2, 3, 2.5}, {2, 4, 5}, {7, 6, 4, 9, 5}}), 0.556896484904856,
              1e-12);
  EXPECT_EQ(explained_share({{1, 3}, {1, 3}}), 0);
}

// A skewed, evenly spread sample whose tails grow with `exponent`.
Values errors(double exponent, double unit = 1) {
  Values values;
  for (int i = 1; i <= 400; ++i) {
    const double u = std::fmod(i * 0.6180339887498949, 1);
    const double logit = std::log(u / (1 - u));
    values.push_back(unit * (0.1 + 0.3 * std::copysign(std::pow(std::abs(logit), exponent), logit) +
                             0.01 * logit * logit));
  }
  return values;
}

TEST(ErrorDistribution, MatchesScipyInAnyUnit) {
  const std::vector<std::pair<double, Values>> cases = {{0.8, {0.139512, 0.659074, 2.150599}},
                                                        {1.1, {0.105288, 0.545853, 1.183148}},
                                                        {1.4, {0.100032, 0.266914, 0.686128}}};
  for (const auto& [exponent, expected] : cases) {
    for (const double unit : {1.0, 1e-9, 1e6}) {
      const auto fit = ErrorDistribution::fit(errors(exponent, unit)).value();
      EXPECT_THAT((Values{fit.mu / unit, fit.alpha / unit, fit.beta}),
                  Pointwise(DoubleNear(1e-3), expected));
    }
  }
  EXPECT_NEAR((ErrorDistribution{0.1, 0.5, 1.3}).density(0.7), 0.3048417296392065, 1e-12);
}

TEST(ErrorDistribution, IsAbsentForFewOrEqualErrors) {
  EXPECT_FALSE(ErrorDistribution::fit(Values{0.1, -0.2, 0.3}));
  EXPECT_FALSE(ErrorDistribution::fit(Values(100, 0.5)));
}

TEST(Ranking, AdjustsEveryPairButTheDeclaredOne) {
  const std::vector<Values> rmse = {
      {0.70, 0.74, 0.69, 0.75}, {0.60, 0.66, 0.61, 0.63}, {0.63, 0.65, 0.66, 0.64}};
  const auto ranking = Ranking::of(rmse, 0.125, ModelPair(0, 1));
  EXPECT_THAT(ranking.order, ElementsAre(1, 2, 0));
  const auto& pairs = ranking.comparisons;
  ASSERT_EQ(pairs.size(), 3);
  EXPECT_TRUE(pairs[1].declared);
  EXPECT_EQ(pairs[1].adjusted_p, pairs[1].test.p_value());
  EXPECT_EQ(pairs[2].adjusted_p, 2 * pairs[2].test.p_value());
  EXPECT_EQ(ranking.winner(), std::nullopt);
}

TEST(Ranking, NamesAFalseWinnerAtMostOnceInTwenty) {
  for (const auto learner : {Learner::kStable, Learner::kFitted}) {
    for (const auto& rmse : {Values{1, 1}, Values{1, 1, 1, 1, 1}}) {
      Simulation simulation({learner, 5, false, rmse}, 1);
      EXPECT_LE(
          simulation.rate(2000, [&](const auto& r) { return simulation.names_false_winner(r); }),
          kSignificance);
    }
  }
}

TEST(Ranking, WouldNameFalseWinnersWithoutTheCorrection) {
  Simulation simulation({Learner::kStable, 25, false, {1, 1}}, 1);
  const auto uncorrected = [](Ranking ranking) {
    ranking.comparisons[0].test.overlap = 0;
    return ranking.comparisons[0].test.p_value() < kSignificance;
  };
  EXPECT_GT(simulation.rate(200, uncorrected), 0.2);
}

TEST(Ranking, FindsAClearWinner) {
  Simulation simulation({Learner::kNoisy, 25, false, {1.25, 1.25, 1}}, 1);
  EXPECT_GT(simulation.rate(100, [](const Ranking& r) { return r.winner() == 2U; }), 0.9);
}

}  // namespace
}  // namespace mogat::report
