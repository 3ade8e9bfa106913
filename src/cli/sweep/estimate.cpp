#include "cli/sweep/estimate.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>

#include "model/trial.hpp"

namespace mogat::cli {
namespace {

// Time grows with these powers of a network's sizes. Products are square in the width, and the
// work on rows is linear in it.
constexpr std::array<std::pair<const char*, double>, 3> kGrowth = {
    {{"width", 1.5}, {"layers", 1.0}, {"readout_steps", 0.1}}};
// A whole fit of a model without epochs counts as this many forward FLOPs a molecule.
constexpr double kFlopsOfOtherFits = 2e7;
constexpr std::size_t kSampledMolecules = 32;
constexpr int kTimedEpochs = 3;

double size_factor(const Config& config) {
  double factor = 1;
  for (const auto& [key, power] : kGrowth) {
    if (config.values.contains(key)) factor *= std::pow(std::max(config.integer(key), 1), power);
  }
  return factor;
}

double default_epoch(const ModelSpec& spec, const Config& config, const Dataset& dataset,
                     int epochs) {
  auto rows = dataset.splits.front().train;
  const auto molecules = static_cast<double>(rows.size());
  if (!spec.network) return molecules * kFlopsOfOtherFits / epochs;
  rows.resize(std::min(rows.size(), kSampledMolecules));
  const auto model = spec.make(config, static_cast<int>(dataset.targets.columns));
  return molecules * model->cost(dataset.select(rows)).executed_flops.value_or(1);
}

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

// Of an epoch once kernels are compiled, or of a whole fit's share of one.
double time_epoch(const ModelSpec& spec, const Config& config, const Dataset& dataset, int epochs) {
  std::vector<double> marks = {cpu_seconds()};
  const auto mark = [&](int /*epoch*/, double /*loss*/) { marks.push_back(cpu_seconds()); };
  run_trial(spec, config, dataset, dataset.splits.front(),
            {.epochs = spec.network ? kTimedEpochs : epochs, .on_epoch = mark});
  if (!spec.network) return (cpu_seconds() - marks.front()) / epochs;
  return marks.back() - marks.at(marks.size() - 2);
}

}  // namespace

sweep::Estimate estimate_work(const store::Study& study, const std::vector<Dataset>& datasets,
                              const Engine& engine) {
  std::map<sweep::Group, double> units;
  for (const auto& dataset : datasets) {
    for (const auto& model : study.models) {
      const auto config = model.space.configure();
      units[{dataset.name, model.name}] =
          default_epoch(engine.model(model.name), config, dataset, study.epochs) /
          size_factor(config);
    }
  }
  return [units = std::move(units)](const store::SearchKey& search, const Config& config) {
    return units.at({search.dataset, search.model}) * size_factor(config);
  };
}

double estimate_seconds(const sweep::Sweep& sweep, const store::History& history,
                        const std::vector<Dataset>& datasets, const Engine& engine) {
  const sweep::Schedule schedule(sweep.study, sweep.tables, history.ended, sweep.estimate);
  double seconds = 0;
  for (const auto& [group, work] : schedule.work_left()) {
    const auto& [name, model] = group;
    const auto config =
        std::ranges::find(sweep.study.models, model, &store::ModelSpace::name)->space.configure();
    const auto& dataset = *std::ranges::find(datasets, name, &Dataset::name);
    seconds += work / sweep.estimate({name, model}, config) *
               time_epoch(engine.model(model), config, dataset, sweep.study.epochs);
  }
  return seconds;
}

}  // namespace mogat::cli
