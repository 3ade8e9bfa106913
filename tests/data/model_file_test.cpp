#include "model/model_file.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "baselines/baselines.hpp"
#include "chem/load.hpp"
#include "core/archive.hpp"
#include "core/metrics.hpp"
#include "core/random.hpp"
#include "core/sealed_file.hpp"
#include "model/predictor.hpp"
#include "model/trial.hpp"

namespace mogat {
namespace {

const ModelSpec& find(std::string_view name) {
  static const std::vector all = {mean_spec(), svm_spec(), trees_spec()};
  const auto found = std::ranges::find(all, name, &ModelSpec::name);
  if (found == all.end()) throw InputError("unknown model");
  return *found;
}

const Dataset& freesolv() {
  static const auto dataset = chem::load_dataset({.dataset = "freesolv"}, /*descriptors=*/true);
  return dataset;
}

Fit fit(const std::string& name, int split, const Dataset& dataset = freesolv(),
        std::uint64_t seed = 0) {
  const auto& spec = find(name);
  const auto config =
      name == "trees" ? spec.space.configure({"rounds=30", "rate=0.2"}) : spec.space.configure();
  const auto trial = run_trial(spec, config, dataset, dataset.splits[split], {.seed = seed});
  return {name, config, split, trial.model->save(), trial.test_predicted};
}

TEST(SealedFile, RefusesEveryChangedByteAndEveryCut) {
  const SealedFormat format{"12345678", 1, "file"};
  const auto bytes = format.seal("twenty-one characters");
  EXPECT_EQ(format.unseal(bytes), "twenty-one characters");
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    auto changed = bytes;
    changed[i] ^= 1;
    EXPECT_THROW(format.unseal(changed), InputError) << i;
    EXPECT_THROW(format.unseal(bytes.substr(0, i)), InputError) << i;
  }
  EXPECT_THROW(format.unseal(bytes + '\0'), InputError);
}

TEST(ModelFile, BlendsMembersOfDifferentModelsByWeight) {
  std::vector fits = {fit("svm", 0), fit("trees", 0)};
  fits[0].weights = {3};
  const auto file = parse_model(to_bytes(assemble_model("blend", freesolv(), fits)));
  const auto& test = freesolv().splits[0].test;
  const auto [predicted, disagreement] = Predictor(file, find).predict(freesolv().select(test));
  ASSERT_EQ(file.residual_rows, test);
  for (std::size_t i = 0; i < test.size(); ++i) {
    const double blend =
        0.75 * fits[0].test_predicted.at(i, 0) + 0.25 * fits[1].test_predicted.at(i, 0);
    EXPECT_NEAR(predicted.at(i, 0), blend, 1e-9);
    EXPECT_NEAR(file.residuals.at(i, 0), freesolv().targets.at(test[i], 0) - blend, 1e-9);
    const double gap = fits[0].test_predicted.at(i, 0) - fits[1].test_predicted.at(i, 0);
    EXPECT_NEAR(disagreement.at(i, 0), 0.75 * 0.25 * gap * gap, 1e-9);
    EXPECT_NEAR(file.disagreements.at(i, 0), disagreement.at(i, 0), 1e-9);
  }
}

TEST(ModelFile, RefusesDisagreementsThatDoNotFit) {
  auto file = assemble_model("mean", freesolv(), {fit("mean", 0)});
  for (const auto& wrong : {Targets{0}, Targets{1, {1}}, Targets{1, file.residuals.values}}) {
    file.disagreements = wrong;
    EXPECT_THROW(parse_model(to_bytes(file)), InputError);
  }
}

// Gives all its weight to the last of as many orders as its state has letters.
class LastOrder : public Model {
 public:
  int fit(const Sample& /*train*/, const Sample& /*valid*/,
          const FitOptions& /*options*/) override {
    return 0;
  }
  Targets predict(const Molecules& /*molecules*/) const override { return {}; }
  Cost cost(const Molecules& /*molecules*/) const override { return {}; }
  std::string save() const override { return {}; }
  void load(std::string_view bytes) override { orders_ = bytes.size(); }

  std::optional<Explanation> explain(const Molecule& /*molecule*/, int /*target*/) const override {
    Explanation explanation{.order_weights = std::vector<double>(orders_)};
    if (orders_ > 0) explanation.order_weights.back() = 1;
    return explanation;
  }

 private:
  std::size_t orders_ = 0;
};

TEST(ModelFile, AveragesOrderWeightsOverMembersOfDifferentDepth) {
  const ModelSpec spec{.make = [](const Config&, int) { return std::make_unique<LastOrder>(); }};
  const auto weights = [&](const std::string& first, const std::string& second) {
    const ModelFile file{
        .target_names = {"y"},
        .members = {{.state = first, .weights = {3}}, {.state = second, .weights = {1}}}};
    return Predictor(file, [&](auto) -> auto& { return spec; })
        .explain({}, 0)
        .value_or(Explanation{})
        .order_weights;
  };
  EXPECT_EQ(weights("ab", "abc"), (std::vector{0.0, 0.75, 0.25}));
  EXPECT_EQ(weights("abc", "ab"), (std::vector{0.0, 0.25, 0.75}));
  EXPECT_TRUE(weights("ab", "").empty());
}

TEST(ModelFile, KnowsItsTrainingMoleculesAndTheNearestOfThem) {
  const auto file = assemble_model("mean", freesolv(), {fit("mean", 0)});
  const TrainingSet training(file.training);
  const auto& split = freesolv().splits[0];
  for (const auto row : split.valid) EXPECT_TRUE(training.contains(freesolv().connectivity[row]));
  for (const auto row : split.test) {
    EXPECT_FALSE(training.contains(freesolv().connectivity[row]));
    const auto& query = freesolv().molecules[row];
    double best = 0;
    for (const auto& known : file.training) {
      const auto both = std::ranges::count_if(
          query.morgan, [&](auto on) { return std::ranges::binary_search(known.bits, on.bit); });
      best = std::max(best, 1.0 * both / (query.morgan.size() + known.bits.size() - both));
    }
    EXPECT_DOUBLE_EQ(training.nearest(query).similarity, best);
  }
}

TEST(Conformal, NeedsNineMoleculesAndCountsEachOnce) {
  const std::vector<double> residuals = {1, -2, 3, -4, 5, -6, 7, -8, 9, NAN};
  std::vector<std::int32_t> rows(residuals.size());
  std::ranges::iota(rows, 0);
  EXPECT_EQ(calibrate(residuals, rows).half_width, 9);
  rows[0] = 1;
  EXPECT_EQ(calibrate(residuals, rows).half_width, std::nullopt);
}

TEST(Conformal, CoversNinetyPercentOfUniformErrors) {
  Random random(3);
  std::vector<std::int32_t> rows(39);
  std::ranges::iota(rows, 0);
  constexpr int kRepeats = 2000;
  double covered = 0;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    std::vector<double> residuals(rows.size());
    for (double& residual : residuals) residual = random.uniform(-1, 1);
    covered += *calibrate(residuals, rows).half_width;
  }
  EXPECT_NEAR(covered / kRepeats, 0.9, 0.005);
}

TEST(Conformal, CoversEasyAndHardMoleculesAlikeWhenDisagreementTellsThemApart) {
  Random random(5);
  std::vector<std::int32_t> rows(4000);
  std::ranges::iota(rows, 0);
  std::vector<double> residuals;
  std::vector<double> disagreements;
  for (const int row : rows) {
    const bool hard = row % 2 == 0;
    residuals.push_back(random.uniform(-1, 1) * (hard ? std::numbers::sqrt3 : 1));
    disagreements.push_back(hard ? 5 : 0);
  }
  const auto calibration = calibrate(residuals, rows, disagreements);
  EXPECT_NEAR(*calibration.half_width * calibration.widening(0), 0.9, 0.02);
  EXPECT_NEAR(*calibration.half_width * calibration.widening(5) / std::numbers::sqrt3, 0.9, 0.02);
}

class DescriptorModel : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Each, DescriptorModel, testing::Values("svm", "trees"));

TEST_P(DescriptorModel, RepeatsBitForBitWhateverTheTestTargets) {
  auto changed = freesolv();
  for (const auto row : changed.splits[0].test) changed.targets.at(row, 0) = 1000;
  EXPECT_TRUE(fit(GetParam(), 0).state == fit(GetParam(), 0, changed).state);
}

TEST_P(DescriptorModel, LearnsEachOfTwoTargetsThroughGapsAndMissingDescriptors) {
  auto dataset = freesolv();
  dataset.targets = {.columns = 2};
  for (std::size_t row = 0; row < dataset.molecules.size(); ++row) {
    const double value = freesolv().targets.at(row, 0);
    dataset.targets.values.push_back(row % 3 == 0 ? NAN : value);
    dataset.targets.values.push_back(row % 3 == 1 ? NAN : -100 * value);
    if (row % 5 == 0) std::fill_n(dataset.molecules[row].descriptors.begin() + 24, 2, NAN);
  }
  const auto predicted = fit(GetParam(), 0, dataset).test_predicted;
  const auto measured = dataset.targets.select(dataset.splits[0].test);
  for (const auto t : {0, 1}) EXPECT_GT(score(measured.column(t), predicted.column(t)).r2, 0.6);
}

TEST_P(DescriptorModel, RefusesOrSurvivesDamagedState) {
  const auto fitted = fit(GetParam(), 0);
  const auto model = find(GetParam()).make(fitted.config, 1);
  EXPECT_THROW(model->load(fitted.state.substr(0, fitted.state.size() - 1)), InputError);
  EXPECT_THROW(find(GetParam()).make(fitted.config, 2)->load(fitted.state), InputError);
  Random random(4);
  int refused = 0;
  for (int repeat = 0; repeat < 500; ++repeat) {
    auto damaged = fitted.state;
    damaged[random.below(1 + random.below(2000))] ^= 0x40;
    try {
      model->load(damaged);
      EXPECT_EQ(model->predict(freesolv().select({0, 1})).rows(), 2);
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace mogat
