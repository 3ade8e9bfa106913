// The mathematics of every network: against the float64 version, and between its own forms.
#include <ATen/ops/tensor.h>
#include <ATen/record_function.h>
#include <c10/core/GradMode.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <link.h>

#include <sstream>

#include "ops/fastest.hpp"
#include "ops/tape.hpp"
#include "tests/networks/fixtures.hpp"
#include "tests/networks/reference.hpp"
#include "train/average.hpp"
#include "train/explain.hpp"
#include "train/replay_check.hpp"

namespace mogat::test {
namespace {

const ops::Backend& fused() { return ops::fastest_backend(Precision::fp32); }

Tensor predict(const nn::Network& network, const Molecules& molecules,
               Sharing sharing = Sharing::environments) {
  const c10::NoGradGuard no_gradient;
  ops::Pass pass(fused());
  return network.forward({network.plan, wire(network.plan, molecules, sharing)}).predicted;
}

class Network : public testing::TestWithParam<std::string> {
 protected:
  Tensor reference_loss(const reference::Weights& weights) const {
    const auto result =
        reference::run(GetParam(), subject.config, weights, data.sample.molecules, true);
    const auto measured = at::tensor(data.sample.targets.values).view({-1, 2});
    return result.predicted.sub(measured.nan_to_num())
        .masked_select(measured.eq(measured))
        .square()
        .mean();
  }

  // From the gradient in fp32.
  double gradient_gap(Precision precision) {
    const Data many(60);
    auto lessons = subject.course(many);
    const auto lesson = lessons.lesson(many.rows, 0);
    return distance(subject.gradient(lesson, ops::fastest_backend(precision)),
                    subject.gradient(lesson, fused()));
  }

  train::ComputeScope scope;
  Data data{7};
  Subject subject{GetParam()};
  train::Course course = subject.course(data);
};

TEST_P(Network, GradientsAgreeWithFloat64) {
  const auto weights = reference::weights_of(subject.network->parameters);
  const auto loss = reference_loss(weights);
  ops::backpropagate(loss);
  for (const auto* backend : {&fused(), &ops::twins()}) {
    const auto whole =
        subject.gradient(course.lesson(data.rows, 0), *backend).norm().item<double>();
    EXPECT_NEAR(subject.loss, loss.item<double>(), 1e-4);
    for (const auto& entry : subject.network->parameters.entries()) {
      if (!entry.trained) continue;
      const auto expected = weights.at(entry.name).grad();
      EXPECT_LE(entry.tensor.grad().sub(expected).norm().item<double>(),
                1e-3 * expected.norm().item<double>() + 2e-6 * whole)
          << entry.name;
    }
  }
}

TEST_P(Network, GradientMatchesFiniteDifferences) {
  subject.gradient(course.lesson(data.rows, 0), fused());
  constexpr double kStep = 1e-7;
  auto ahead = reference::weights_of(subject.network->parameters);
  auto behind = ahead;
  double slope = 0;
  for (const auto& entry : subject.network->parameters.entries()) {
    if (!entry.trained) continue;
    const auto direction = entry.tensor.grad().sign().to(at::kDouble);
    slope += direction.mul(entry.tensor.grad()).sum().item<double>();
    ahead[entry.name] = ahead[entry.name].add(direction, kStep);
    behind[entry.name] = behind[entry.name].sub(direction, kStep);
  }
  const auto rise = reference_loss(ahead).sub(reference_loss(behind)).item<double>();
  EXPECT_NEAR(rise / (2 * kStep) / slope, 1, 2e-3);
}

TEST_P(Network, PredictionsAndNominalFlopsAgreeWithFloat64) {
  subject.gradient(course.lesson(data.rows, 0), fused());  // moves the running statistics
  const Data others(4, 2, 14);
  const auto& molecules = others.sample.molecules;
  const auto expected =
      reference::run(GetParam(), subject.config, reference::weights_of(subject.network->parameters),
                     molecules, false);
  EXPECT_LT(distance(predict(*subject.network, molecules), expected.predicted), 1e-4);
  const auto cost = cli::find_model(GetParam()).make(subject.config, 2)->cost(molecules);
  EXPECT_NEAR(*cost.nominal_flops, 2 * expected.multiply_adds / 4, 1e-3);

  if (subject.network->plan.reads_descriptors()) return;
  subject.network->parameters.finish_training();
  EXPECT_THAT(train::explain(*subject.network, *molecules.back(), 0).attention,
              testing::Pointwise(testing::DoubleNear(1e-5), expected.attention));
}

TEST_P(Network, SharedAndUnsharedBatchesAgree) {
  const Data many(40);
  auto lessons = subject.course(many);
  const auto shared = lessons.lesson(many.rows, 0);
  const auto unshared = wire(subject.network->plan, many.sample.molecules, Sharing::none);
  ASSERT_LT(shared.wiring.levels.back().rows, unshared.levels.back().rows);
  EXPECT_LT(distance(subject.gradient(shared, fused()),
                     subject.gradient({unshared, shared.targets, shared.weight, 0}, fused())),
            2e-4);
  EXPECT_LT(distance(predict(*subject.network, many.sample.molecules),
                     predict(*subject.network, many.sample.molecules, Sharing::none)),
            1e-5);
}

TEST_P(Network, FusedFormsAndPaddingKeepTheTwinsResultWithDropout) {
  for (const int seed : {1, 2, 3}) {
    Subject dropping(GetParam(), {"dropout=0.3", "width=" + std::to_string(15 * seed + 2),
                                  "layers=" + std::to_string(seed)});
    const Data batch(4 * seed, seed);
    auto lessons = dropping.course(batch);
    const auto lesson = lessons.lesson(batch.rows, seed);
    const auto expected = dropping.gradient(lesson, ops::twins());
    const double loss = dropping.loss;
    for (const auto* backend : {&ops::twins(), &fused()}) {
      EXPECT_LT(distance(dropping.gradient(lesson, *backend, nullptr, roomy), expected), 5e-4);
      EXPECT_NEAR(dropping.loss, loss, 1e-4);
    }
    EXPECT_GT(distance(dropping.gradient(lessons.lesson(batch.rows, 99), fused()), expected), 1e-3);
  }
}

TEST_P(Network, Bf16GradientIsCloseToFp32) {
  if (ops::fastest_precision() != Precision::bf16) GTEST_SKIP() << "this processor has no bf16";
  const auto gap = gradient_gap(Precision::bf16);
  EXPECT_GT(gap, 0);
  // Weave reads normalised values through bumps a tenth as wide, which magnifies rounding.
  EXPECT_LT(gap, GetParam() == "weave" ? 0.3 : 0.15);
}

TEST_P(Network, Int16GradientIsCloseToFp32) {
  const auto gap = gradient_gap(Precision::int16);
  EXPECT_GT(gap, 0);
  EXPECT_LT(gap, 0.03);
}

TEST_P(Network, FusedAdamFollowsItsTwin) {
  std::vector<Tensor> changes;
  for (const auto backend : {ops::fastest_backend, ops::twins_backend}) {
    const Subject learner(GetParam());
    const auto start = learner.network->parameters.trained().clone();
    const train::Device device{.backend = backend};
    train::Stepper stepper(*learner.network, device, {.weight_decay = 1e-2});
    for (int step = 0; step < 3; ++step) stepper.step(course.lesson(data.rows, 0), 1e-4);
    changes.push_back(learner.network->parameters.trained().sub(start));
  }
  EXPECT_LT(distance(changes[0], changes[1]), 1e-2);
}

// Each ATen call with its arguments, tensors by their shape alone.
std::vector<std::string> trace(const train::Work& work) {
  static std::vector<std::string> calls;
  calls.clear();
  const auto note = [](const at::RecordFunction& call) -> std::unique_ptr<at::ObserverContext> {
    std::ostringstream text;
    text << call.name();
    for (const auto& input : call.inputs()) {
      if (input.isTensor() && input.toTensor().defined()) text << input.toTensor().sizes();
      if (input.isScalar() || input.isIntList()) text << ' ' << input;
    }
    calls.push_back(text.str());
    return nullptr;
  };
  const auto handle = at::addThreadLocalCallback(
      at::RecordFunctionCallback(note).needsInputs(true).scopes({at::RecordScope::FUNCTION}));
  work();
  at::removeCallback(handle);
  return calls;
}

TEST_P(Network, StepsOfABucketMakeTheSameCallsAndReadNothingBack) {
  std::vector<std::vector<std::vector<std::string>>> buckets;
  const train::Device device{
      .backend = ops::twins_backend, .capture = [&](const train::Work& work) {
        buckets.emplace_back();
        return [&, work, bucket = buckets.size() - 1] { buckets[bucket].push_back(trace(work)); };
      }};
  const Subject dropping(GetParam(), {"dropout=0.2", "width=8"});
  Data many(200);
  auto lessons = dropping.course(many);
  train::Stepper stepper(*dropping.network, device, {});
  Random random(3);
  for (int step = 0; step < 12; ++step) {
    random.shuffle(many.rows);
    stepper.step(lessons.lesson(std::span(many.rows).first(40 - step), step), 1e-3 * (step + 1));
  }
  EXPECT_LE(buckets.size(), 4);
  for (const auto& steps : buckets) {
    for (const auto& calls : steps) {
      ASSERT_GT(calls.size(), 100);
      EXPECT_TRUE(calls == steps[0]);
      EXPECT_THAT(
          calls,
          testing::Each(testing::Not(testing::ContainsRegex(
              "^aten::(item|_local_scalar_dense|nonzero|is_nonzero|equal|masked_select|unique)"))));
    }
  }
}

TEST(Trace, SeesAValueReadBack) {
  EXPECT_THAT(trace([] { at::tensor({1.0}).item<double>(); }),
              testing::Contains(testing::StartsWith("aten::item")));
}

TEST_P(Network, ReplayCheckPassesAFaithfulDeviceAndStopsOneThatSkipsAStep) {
  const auto& spec = cli::find_model(GetParam());
  train::Device device{.capture = [](const train::Work& work) { return work; }};
  EXPECT_EQ(train::check_replay(device, spec), 0);
  device.capture = [](const train::Work& work) {
    return [work, calls = 0]() mutable {
      if (++calls != 3) work();
    };
  };
  EXPECT_THROW(train::check_replay(device, spec), std::runtime_error);
}

INSTANTIATE_TEST_SUITE_P(Every, Network, testing::ValuesIn(network_names()),
                         [](const auto& info) { return info.param; });

TEST(Mogat, WithOneRoundAndTheSameResetIsAttentiveFp) {
  const Data data(10);
  const Subject mogat("mogat", {"layers=1", "reset=after"});
  const Subject attentive("attentivefp", {"layers=1"});
  EXPECT_LT(distance(predict(*mogat.network, data.sample.molecules),
                     predict(*attentive.network, data.sample.molecules)),
            1e-6);
}

TEST(AttentiveFp, HasThePublishedNumberOfParameters) {
  const auto& spec = cli::find_model("attentivefp");
  EXPECT_EQ(train::make_network(spec, spec.space.configure(), 1, 0)->parameters.count(), 863'604);
}

TEST(Average, LagsByItsShareOfTheStepsAndLeavesTheWeightsAlone) {
  for (const double age : {0.0, 0.1, 0.5}) {
    const auto weights = at::tensor({-7.0});
    train::Average average(weights, age);
    for (int step = 0; step <= 1000; ++step) {
      weights.fill_(step);
      average.add_step();
    }
    average.stand_in([&] { EXPECT_NEAR(weights.item<double>(), 1000 * (1 - age), 1e-6); });
    EXPECT_EQ(weights.item<double>(), 1000);
  }
}

TEST(Dropout, KeepsItsShareAndTheMeanWithAFreshMaskForEachCall) {
  const auto ones = at::tensor({1.0F}).repeat({500, 200});
  ops::Pass pass(fused(), at::tensor({12345}), nullptr);
  const auto first = ops::combine({{ones}}, Activation::none, 0.25);
  const auto second = ops::combine({{ones}}, Activation::none, 0.25);
  EXPECT_NEAR(first.eq(0).sum().item<double>() / 1e5, 0.25, 0.005);
  EXPECT_NEAR(first.mean().item<double>(), 1, 0.01);
  EXPECT_NEAR(first.mul(second).mean().item<double>(), 1, 0.01);
  EXPECT_NEAR(first.mul(first.roll(1, 1)).mean().item<double>(), 1, 0.01);
}

// See src/kernels/cpu/CMakeLists.txt: the other order is correct, and six times slower.
TEST(Libraries, OneDnnIsLoadedBeforeLibTorch) {
  std::string names;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* text) {
        *static_cast<std::string*>(text) += library->dlpi_name;
        return 0;
      },
      &names);
  EXPECT_LT(names.find("libdnnl"), names.find("libtorch"));
}

}  // namespace
}  // namespace mogat::test
