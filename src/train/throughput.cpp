#include "train/throughput.hpp"

#include <algorithm>
#include <chrono>
#include <climits>
#include <numeric>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace mogat::train {
namespace {

using Clock = std::chrono::steady_clock;
struct Enough {};

std::vector<std::int32_t> shuffled_rows(const Dataset& dataset) {
  std::vector<std::int32_t> rows(dataset.molecules.size());
  std::ranges::iota(rows, 0);
  Random(0).shuffle(rows);
  return rows;
}

double median_epoch(Model& model, const Sample& train, const Sample& valid, FitOptions options,
                    double seconds) {
  std::vector<double> epochs;
  Clock::time_point last;
  // The first epoch also pays for wiring the set and for compiling.
  options.on_epoch = [&](int epoch, double /*loss*/) {
    const auto now = Clock::now();
    if (epoch > 1) epochs.push_back(std::chrono::duration<double>(now - last).count());
    last = now;
    if (epochs.size() >= 3 && std::reduce(epochs.begin(), epochs.end()) >= seconds) throw Enough{};
  };
  try {
    model.fit(train, valid, options);
  } catch (const Enough&) {
    std::ranges::sort(epochs);
  }
  return epochs[epochs.size() / 2];
}

}  // namespace

double measure_throughput(const ModelSpec& spec, Config config, const Dataset& dataset,
                          const Workload& workload) {
  config.values["patience"] = 0;
  auto rows = shuffled_rows(dataset);
  const auto batch = std::min<std::size_t>(config.integer("batch_size"), rows.size());
  rows.resize(rows.size() / batch * batch);
  const Sample train{dataset.select(rows), dataset.targets.select(rows)};
  const auto columns = dataset.targets.columns;
  const Sample token{dataset.select({rows[0]}), {columns, std::vector(columns, 0.0)}};

  std::vector<double> rates(workload.trials);
  parallel_for(rates.size(), workload.trials, [&](std::size_t trial) {
    const FitOptions options{.seed = trial, .epochs = INT_MAX, .device = workload.device};
    const auto model = spec.make(config, static_cast<int>(columns));
    rates[trial] = static_cast<double>(rows.size()) /
                   median_epoch(*model, train, token, options, workload.seconds);
  });
  return std::reduce(rates.begin(), rates.end());
}

double measure_scoring(const ModelSpec& spec, const Config& config, const Dataset& dataset) {
  auto rows = shuffled_rows(dataset);
  rows.resize((rows.size() + 9) / 10);
  const auto model = spec.make(config, static_cast<int>(dataset.targets.columns));
  auto least = Clock::duration::max();
  for (int repeat = 0; repeat < 5; ++repeat) {
    const auto start = Clock::now();
    model->predict(dataset.select(rows));
    least = std::min(least, Clock::now() - start);
  }
  return static_cast<double>(rows.size()) / std::chrono::duration<double>(least).count();
}

}  // namespace mogat::train
