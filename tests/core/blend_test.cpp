#include "core/blend.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "core/weighted_mean.hpp"

namespace mogat {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using Errors = std::vector<std::vector<double>>;

// Each model adds an error of its own size to one that all share.
Errors errors_of(const std::vector<double>& sizes, int rows, double shared, Random& random) {
  Errors errors(sizes.size());
  for (int row = 0; row < rows; ++row) {
    const double common = shared * random.uniform(-1, 1);
    for (std::size_t m = 0; m < sizes.size(); ++m) {
      errors[m].push_back(common + sizes[m] * random.uniform(-1, 1));
    }
  }
  return errors;
}

std::vector<double> weights_of(const Errors& errors) {
  return blend_weights(errors, std::vector(errors.size(), 1.0 / std::ssize(errors)));
}

double squared_error(const Errors& errors, const std::vector<double>& weights) {
  WeightedMean blend;
  for (std::size_t m = 0; m < errors.size(); ++m) blend.add({1, errors[m]}, {weights[m]});
  const auto& values = blend.mean().values;
  return std::inner_product(values.begin(), values.end(), values.begin(), 0.0);
}

TEST(Blend, WeighsIndependentErrorsByTheirPrecisionGivenManyRows) {
  Random random(1);
  EXPECT_NEAR(weights_of(errors_of({1, 2}, 20'000, 0, random))[0], 0.8, 0.01);
}

TEST(Blend, StaysNearThePriorGivenFewRows) {
  Random random(2);
  EXPECT_NEAR(blend_weights(errors_of({1, 1.5}, 5, 1, random), std::vector{0.3, 0.7})[0], 0.3,
              0.05);
}

TEST(Blend, IsAWeightedMeanThatBeatsThePlainOneInAnyUnit) {
  Random random(3);
  for (int repeat = 0; repeat < 40; ++repeat) {
    std::vector<double> sizes(2 + random.below(7));
    for (double& size : sizes) size = random.uniform(0.1, 3);
    auto errors = errors_of(sizes, 1 + static_cast<int>(random.below(400)), 1, random);
    const auto weights = weights_of(errors);
    EXPECT_THAT(weights, testing::Each(testing::Ge(0)));
    EXPECT_NEAR(std::reduce(weights.begin(), weights.end()), 1, 1e-12);
    EXPECT_LT(squared_error(errors, weights),
              squared_error(errors, std::vector(sizes.size(), 1.0)));
    for (auto& of_model : errors) {
      for (double& error : of_model) error *= 1e-9;
      of_model.push_back(NAN);
    }
    EXPECT_THAT(weights_of(errors), testing::Pointwise(DoubleNear(1e-9), weights));
  }
}

TEST(Blend, CopesWithNoValuesAndWithNoError) {
  EXPECT_THAT(weights_of(Errors{{NAN}, {NAN}}),
              ElementsAre(DoubleNear(0.5, 1e-9), DoubleNear(0.5, 1e-9)));
  EXPECT_THAT(weights_of(Errors{{1, -1}, {0, 0}}),
              ElementsAre(DoubleNear(0, 1e-9), DoubleNear(1, 1e-9)));
}

}  // namespace
}  // namespace mogat
