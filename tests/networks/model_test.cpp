// What every registered model promises, through the interface that commands use.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "chem/features.hpp"
#include "chem/load.hpp"
#include "cli/models.hpp"
#include "core/error.hpp"
#include "core/metrics.hpp"
#include "model/trial.hpp"

namespace mogat {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

// 41 molecules of FreeSolv to train on, and 10 each to validate and test.
const Dataset& freesolv() {
  static const Dataset dataset = [] {
    auto all = chem::load_dataset({.dataset = "freesolv", .splits = 1}, /*descriptors=*/true);
    all.splits[0].train.resize(41);
    all.splits[0].valid.resize(10);
    all.splits[0].test.resize(10);
    return all;
  }();
  return dataset;
}

class EveryModel : public testing::TestWithParam<std::string> {
 protected:
  // Each setting applies where the model has it.
  Config configure(std::vector<std::string> settings = {}) const {
    settings.insert(settings.begin(), {"width=48", "batch_size=20", "rounds=100"});
    std::erase_if(settings, [&](const std::string& text) {
      return !spec.space.contains(text.substr(0, text.find('=')));
    });
    return spec.space.configure(settings);
  }

  Trial trial(std::uint64_t seed = 1, const Dataset& dataset = freesolv()) const {
    return run_trial(spec, configure(), dataset, dataset.splits[0], {.seed = seed, .epochs = 4});
  }

  static std::vector<double> predict(const Model& model, const std::vector<std::string>& smiles) {
    std::vector<Molecule> molecules;
    Molecules view;
    molecules.reserve(smiles.size());
    view.reserve(smiles.size());
    for (const auto& text : smiles)
      view.push_back(&molecules.emplace_back(chem::featurise(text, true)));
    return model.predict(view).values;
  }

  const ModelSpec& spec = cli::find_model(GetParam());
};

TEST_P(EveryModel, OverfitsTwentyMolecules) {
  if (spec.name == "mean") GTEST_SKIP() << "it has one parameter";
  std::vector<std::int32_t> rows(20);
  std::ranges::iota(rows, 0);
  const Sample sample{freesolv().select(rows), freesolv().targets.select(rows)};
  const auto model =
      spec.make(configure({"dropout=0", "learning_rate=0.005", "patience=0", "c=1000",
                           "epsilon=0.01", "smallest_leaf=1", "rate=0.3", "row_share=1"}),
                1);
  model->fit(sample, sample, {.epochs = 200});
  EXPECT_GT(score(sample.targets.values, model->predict(sample.molecules).values).r2, 0.98);
}

TEST_P(EveryModel, PredictionIgnoresAtomOrderAndTheRestOfTheBatch) {
  const auto model = trial().model;
  const auto together = predict(*model, {"CC(=O)Oc1ccccc1C(=O)O", "CCO", "N[C@@H](C)C(=O)O", "C"});
  const std::vector respelled = {"OC(=O)c1ccccc1OC(C)=O", "OCC", "C[C@H](N)C(=O)O", "[CH4]"};
  for (std::size_t i = 0; i < respelled.size(); ++i) {
    EXPECT_NEAR(predict(*model, {respelled[i]})[0], together[i], 1e-3) << respelled[i];
  }
}

TEST_P(EveryModel, TrainsAndPredictsOnMethaneAndSalts) {
  const std::vector<std::string> smiles = {"C", "[Na+].[Cl-]", "O",
                                           "N", "[K+].[Br-]",  "CC(=O)[O-].[Na+]"};
  Dataset dataset{.targets = {1, {1, 2, 3, 4, 5, 6}}, .splits = {{{0, 1, 2, 3}, {4}, {5}}}};
  for (const auto& text : smiles) dataset.molecules.push_back(chem::featurise(text, true));
  // The first has never seen a bond, and the second hardly anything else.
  for (const auto& model : {trial(1, dataset).model, trial().model}) {
    for (const double value : predict(*model, smiles)) EXPECT_TRUE(std::isfinite(value));
  }
}

TEST_P(EveryModel, SurvivesALastBatchOfOne) {
  const auto result =
      run_trial(spec, configure({"batch_size=2"}), freesolv(), freesolv().splits[0], {.epochs = 2});
  EXPECT_LT(result.valid_loss, 100);
}

TEST_P(EveryModel, SeedRepeatsBitForBit) {
  const auto first = trial();
  EXPECT_EQ(trial().model->save(), first.model->save());
  if (spec.network) {
    EXPECT_NE(trial(2).test_predicted, first.test_predicted);
  }
}

TEST_P(EveryModel, TestTargetsChangeNothing) {
  auto wrecked = freesolv();
  for (const auto row : wrecked.splits[0].test) wrecked.targets.values[row] = 1e6 * row;
  EXPECT_EQ(trial(1, wrecked).test_predicted, trial().test_predicted);
}

TEST_P(EveryModel, LoadsWhatItSavedAndRefusesTheRest) {
  const auto result = trial();
  const auto bytes = result.model->save();
  const auto loaded = spec.make(configure(), 1);
  loaded->load(bytes);
  EXPECT_EQ(loaded->predict(freesolv().select(freesolv().splits[0].test)), result.test_predicted);
  EXPECT_THROW(loaded->load(bytes.substr(0, bytes.size() - 1)), InputError);
  EXPECT_THROW(spec.make(configure(), 2)->load(bytes), InputError);
}

TEST_P(EveryModel, NetworkKeepsItsBestEpochAndStopsOnPatience) {
  if (!spec.network) GTEST_SKIP() << "it has no epochs";
  std::vector<double> losses;
  const auto result = run_trial(spec, configure({"patience=3", "learning_rate=0.01"}), freesolv(),
                                freesolv().splits[0],
                                {.on_epoch = [&](int, double loss) { losses.push_back(loss); }});
  const auto best = std::ranges::min_element(losses);
  EXPECT_EQ(losses.end() - best, 4);
  EXPECT_EQ(result.valid_loss, *best);
  EXPECT_GT(*result.cost.executed_flops, 0);
  EXPECT_LT(*result.cost.executed_flops, *result.cost.nominal_flops);
}

TEST_P(EveryModel, NetworkContributionsSumToThePredictionLessTheBaseline) {
  const auto model = trial().model;
  const auto explanation = model->explain(chem::featurise("Oc1ccccc1", true), 0);
  ASSERT_EQ(explanation.has_value(), spec.network && !spec.needs_descriptors);
  if (!explanation) return;
  const auto& parts = explanation->contributions;
  const double gap = explanation->predicted - explanation->baseline;
  EXPECT_THAT(predict(*model, {"Oc1ccccc1"}),
              Pointwise(DoubleNear(1e-3), {explanation->predicted}));
  EXPECT_NEAR(std::reduce(parts.begin(), parts.end()), gap, 0.01 * std::abs(gap));
  EXPECT_EQ(parts[2], parts[6]);
  EXPECT_NE(parts[2], parts[3]);
}

std::vector<std::string> model_names() {
  std::vector<std::string> names;
  for (const auto& spec : cli::models()) names.push_back(spec.name);
  return names;
}
INSTANTIATE_TEST_SUITE_P(Registered, EveryModel, testing::ValuesIn(model_names()),
                         [](const auto& info) { return info.param; });

TEST(Training, AveragingChangesTheModelButNotTheFirstStep) {
  const auto& spec = cli::find_model("gcn");
  const auto predicted = [&](const char* averaging, const char* batch) {
    const auto config = spec.space.configure({averaging, batch, "width=16"});
    return run_trial(spec, config, freesolv(), freesolv().splits[0], {.epochs = 1}).valid_predicted;
  };
  EXPECT_EQ(predicted("averaging=0", "batch_size=64"), predicted("averaging=0.1", "batch_size=64"));
  EXPECT_NE(predicted("averaging=0", "batch_size=8"), predicted("averaging=0.1", "batch_size=8"));
}

TEST(Hybrid, IgnoresTheUnitsOfItsDescriptors) {
  auto rescaled = freesolv();
  for (auto& molecule : rescaled.molecules) {
    for (float& value : molecule.descriptors) value *= 64;
  }
  const auto& spec = cli::find_model("hybrid");
  const auto predicted = [&](const Dataset& data) {
    const auto trial = run_trial(spec, spec.space.configure(), data, data.splits[0], {.epochs = 3});
    return trial.valid_predicted.values.at(0);
  };
  EXPECT_NEAR(predicted(rescaled), predicted(freesolv()), 0.05);
}

TEST(Training, ReportsDivergence) {
  const auto& spec = cli::find_model("dmpnn");
  const auto config =
      spec.space.configure({"learning_rate=1e6", "layers=8", "width=16", "batch_size=4"});
  EXPECT_THROW(run_trial(spec, config, freesolv(), freesolv().splits[0], {}), TrialError);
}

}  // namespace
}  // namespace mogat
