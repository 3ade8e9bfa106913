// What only a GPU can show. A bare GPU host has no GoogleTest, so this is a plain program.
#include "train/gpu.hpp"

#include <iostream>

#include "core/parallel.hpp"
#include "tests/networks/fixtures.hpp"
#include "train/hardware.hpp"

namespace mogat::test {
namespace {

constexpr int kSkipped = 77;
const std::string kGpu = "cuda:0";

bool report(const std::string& fact, double difference, double tolerance) {
  const bool holds = difference <= tolerance;
  std::cout << (holds ? "ok     " : "FAILED ") << fact << ": " << difference << '\n';
  return holds;
}

double gradient_difference(const std::string& name, Group* nccl) {
  const train::ComputeScope scope;
  const Data data(30);
  const auto device = train::open_device(kGpu);
  Subject here(name, {"dropout=0.2"});
  Subject there(name, {"dropout=0.2"}, device.place);
  auto course = here.course(data);
  const auto lesson = course.lesson(data.rows, 1);
  return distance(there.gradient(lesson, ops::twins(), nccl, roomy),
                  here.gradient(lesson, ops::twins()));
}

// Four fits at once, each with its own stream and graphs, then loaded and run on the processor.
double fit_difference(const std::string& name) {
  const Data data(120);
  const auto& spec = cli::find_model(name);
  const auto config = spec.space.configure(
      {"width=32", "batch_size=32", "precision=fp32", "learning_rate=3e-4", "weight_decay=1e-3"});
  const auto predictions = [&](const std::string& device) {
    const auto trained = spec.make(config, 2);
    trained->fit(data.sample, data.sample, {.epochs = 3, .device = device});
    const auto loaded = spec.make(config, 2);
    loaded->load(trained->save());
    return loaded->predict(data.sample.molecules).values;
  };
  const auto expected = predictions("cpu");
  std::vector<double> squares(4);
  parallel_for(squares.size(), 4, [&](std::size_t trial) {
    const auto actual = predictions(kGpu);
    for (std::size_t i = 0; i < actual.size(); ++i)
      squares[trial] += std::pow(actual[i] - expected[i], 2);
  });
  return std::sqrt(std::reduce(squares.begin(), squares.end()) / (4 * std::ssize(expected)));
}

int run() {
  if (const auto gpus = train::find_gpus(); gpus.visible.empty()) {
    std::cout << "skipped: " << gpus.why_none << '\n';
    return kSkipped;
  }
  const auto nccl = train::join_nccl(0, 0, 1, [](auto) {});
  bool passed =
      report("replayed steps match plain ones", train::check_replay(kGpu, cli::models()), 0.02);
  for (const auto& name : network_names()) {
    passed &= report(name + ": padded gradient matches the processor's",
                     gradient_difference(name, nullptr), 1e-3);
    passed &= report(name + ": and through NCCL on one rank", gradient_difference(name, nccl.get()),
                     1e-3);
    passed &= report(name + ": trials at once match the processor's", fit_difference(name), 0.02);
  }
  return passed ? 0 : 1;
}

}  // namespace
}  // namespace mogat::test

int main() { return mogat::test::run(); }
