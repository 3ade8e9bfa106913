#include <gmock/gmock.h>

#include <numeric>

#include "store/journal.hpp"
#include "store/results.hpp"
#include "tests/store/scratch.hpp"

namespace mogat::store {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

// Two targets that are zero everywhere, the second with gaps, and two splits.
class Blend : public testing::Test {
 protected:
  static constexpr std::size_t kRows = 4000;

  Blend() {
    Table table{.name = "assay", .measured = {2, std::vector<double>(2 * kRows)}};
    for (std::size_t row = 1; row < kRows; row += 3) table.measured.at(row, 1) = kAbsent;
    Parts parts{.valid = std::vector<std::int32_t>(kRows - 1), .test = {0}};
    std::ranges::iota(parts.valid, 1);
    table.splits = {parts, parts};
    journal.begin({.study = {.models = {{"a"}, {"b"}, {"mean"}}, .epochs = 1},
                   .datasets = {table.name},
                   .tables = {table}});
  }

  // A fit that is off by the same on every row.
  void add(const char* model, int split, const std::vector<double>& errors) {
    Predictions predicted{.valid = {2}, .test = {2, errors}};
    for (std::size_t row = 1; row < kRows; ++row) predicted.valid.values.append_range(errors);
    journal.end({{{"assay", model, split}, 0, 1}, {}, {.valid_rmse = 1}}, predicted, "");
    journal.commit();
  }

  ModelResult blend() const { return read_results(scratch.path()).datasets.at(0).combined.at(0); }

  Scratch scratch;
  Journal journal{scratch.path()};
};

TEST_F(Blend, WeighsEachTargetByItself) {
  add("a", 0, {1, -4});
  add("b", 0, {-3, 1});
  const auto split = blend().splits.at(0);
  EXPECT_THAT(split.members.at(0).weights,
              ElementsAre(DoubleNear(0.75, 0.01), DoubleNear(0.2, 0.01)));
  EXPECT_THAT(split.chosen->predicted.values, testing::Each(DoubleNear(0, 0.02)));
}

TEST_F(Blend, NeverHoldsTheTrainingMeanEvenWhereAllElseFailed) {
  add("a", 0, {1, 1});
  add("mean", 0, {-1, -1});
  add("mean", 1, {-1, -1});
  EXPECT_EQ(blend().splits.at(0).members.size(), 1);
  EXPECT_FALSE(blend().splits.at(1).chosen);
}

}  // namespace
}  // namespace mogat::store
