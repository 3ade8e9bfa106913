#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "core/archive.hpp"
#include "core/hyperparameters.hpp"
#include "core/metrics.hpp"
#include "core/random.hpp"

namespace mogat {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const double kGap = std::nan("");

TEST(Metrics, MatchAWorkedExampleAndSkipGaps) {
  const auto metrics = score(std::vector{1.0, kGap, 2.0, 6.0}, std::vector{2.0, 99.0, 2.0, 3.0});
  EXPECT_DOUBLE_EQ(metrics.rmse, std::sqrt(10.0 / 3));
  EXPECT_DOUBLE_EQ(metrics.mae, 4.0 / 3);
  EXPECT_DOUBLE_EQ(metrics.r2, 1 - 10.0 / 14);
}

TEST(Metrics, SelectionLossIgnoresTheUnitsOfSeveralTargets) {
  const Targets measured{2, {0, 0, 2, 2000}};
  EXPECT_DOUBLE_EQ(selection_loss(measured, {2, {1, 500, 1, 1500}}, Scaling::fit(measured)), 0.75);
}

TEST(Scaling, RestoresWhatItStandardised) {
  const Targets targets{2, {1, 5, 3, 5}};
  const auto scaling = Scaling::fit(targets);
  EXPECT_EQ(scaling.standardise(targets), (Targets{2, {-1, 0, 1, 0}}));
  EXPECT_EQ(scaling.restore(scaling.standardise(targets)), targets);
}

TEST(Archive, RefusesEveryTruncation) {
  const std::vector<Targets> value = {{2, {1, 2, 3, 4}}, {1, {}}};
  const auto bytes = to_bytes(value);
  EXPECT_EQ(from_bytes<std::vector<Targets>>(bytes), value);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(from_bytes<std::vector<Targets>>(bytes.substr(0, size)), InputError);
  }
}

TEST(Random, SeedsDependOnEveryPartAndItsPlace) {
  EXPECT_NE(derive_seed(0, "ab", "c"), derive_seed(0, "a", "bc"));
  EXPECT_NE(derive_seed(0, 1, 2), derive_seed(0, 2, 1));
  EXPECT_NE(derive_seed(0, 1), derive_seed(1, 0));
}

TEST(Random, ShuffleIsAPermutation) {
  std::vector<int> ordered(50);
  std::ranges::iota(ordered, 0);
  auto shuffled = ordered;
  Random(1).shuffle(shuffled);
  EXPECT_NE(shuffled, ordered);
  EXPECT_THAT(shuffled, testing::UnorderedElementsAreArray(ordered));
}

const Space kSpace{{{.key = "width", .standard = 200, .allowed = {1, 2048}},
                    {.key = "rate", .standard = 0.1, .allowed = {0, 1}},
                    {.key = "precision", .standard = "auto", .choices = {"auto", "fp32"}}}};

TEST(Space, AssignmentsRoundTripExactly) {
  Random random(0);
  for (int i = 0; i < 200; ++i) {
    auto config = kSpace.configure({"width=7", "precision=fp32"});
    config.values["rate"] = std::pow(random.uniform(), 9);
    EXPECT_EQ(kSpace.configure(config.assignments()), config);
  }
}

TEST(Space, RefusesBadAssignmentsWithTheChoices) {
  for (const auto& [assignment, message] :
       std::map<std::string, std::string>{{"widht=3", "width, rate, precision"},
                                          {"width=3.5", "a whole number from 1 to 2048"},
                                          {"rate=nan", "a number from 0 to 1"},
                                          {"precision=half", "auto, fp32"},
                                          {"width", "KEY=VALUE"}}) {
    EXPECT_THAT([&] { kSpace.configure({assignment}); },
                ThrowsMessage<InputError>(HasSubstr(message)));
  }
}

}  // namespace
}  // namespace mogat
