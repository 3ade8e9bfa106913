#include "cli/sweep/job.hpp"

#include <format>

#include "core/metrics.hpp"
#include "model/trial.hpp"

namespace mogat::cli {
namespace {

double mean_r2(const Targets& measured, const Targets& predicted) {
  double total = 0;
  for (std::size_t t = 0; t < measured.columns; ++t) {
    total += score(measured.column(t), predicted.column(t)).r2;
  }
  return total / static_cast<double>(measured.columns);
}

sweep::Result run_job(const ModelSpec& spec, const Dataset& dataset,
                      const sweep::Assignment& assignment, const std::string& device,
                      const std::function<void()>& on_epoch) {
  const auto& split = dataset.splits.at(assignment.job.search.split);
  auto trial = run_trial(spec, spec.space.configure(assignment.config), dataset, split,
                         {.seed = assignment.seed,
                          .epochs = assignment.job.max_epochs,
                          .on_epoch = [&](int /*epoch*/, double /*loss*/) { on_epoch(); },
                          .device = device});
  const auto& cost = trial.cost;
  return {
      .outcome = {.epochs = trial.epochs,
                  .valid_rmse = trial.valid_loss,
                  .valid_r2 = mean_r2(dataset.targets.select(split.valid), trial.valid_predicted),
                  .flops = cost.nominal_flops.value_or(store::kAbsent),
                  .executed_flops = cost.executed_flops.value_or(store::kAbsent),
                  .parameters =
                      cost.parameters ? static_cast<double>(*cost.parameters) : store::kAbsent,
                  .device = spec.network ? device : "cpu"},
      .predictions = {std::move(trial.valid_predicted), std::move(trial.test_predicted)},
      .weights = trial.valid_loss <= assignment.bar ? trial.model->save() : std::string()};
}

}  // namespace

sweep::Message data_message(const Dataset& dataset) {
  auto message = sweep::Message::of(sweep::Data{dataset.name, to_bytes(dataset)});
  if (message.bytes->size() <= sweep::kLargestMessage) return message;
  throw InputError(std::format("{} takes {} MiB with its features and splits; the limit is {} MiB",
                               dataset.name, message.bytes->size() >> 20,
                               sweep::kLargestMessage >> 20));
}

sweep::Prepare job_runner(const Engine& engine) {
  return [&engine](std::string_view bytes) -> sweep::Fit {
    const auto dataset = std::make_shared<const Dataset>(from_bytes<Dataset>(bytes));
    return [&engine, dataset](const sweep::Assignment& assignment, const std::string& device,
                              const std::function<void()>& on_epoch) {
      return run_job(engine.model(assignment.job.search.model), *dataset, assignment, device,
                     on_epoch);
    };
  };
}

}  // namespace mogat::cli
