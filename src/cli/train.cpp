#include <chrono>
#include <format>
#include <iostream>
#include <nlohmann/json.hpp>

#include "chem/load.hpp"
#include "cli/commands.hpp"
#include "cli/data_options.hpp"
#include "cli/models.hpp"
#include "cli/program.hpp"
#include "core/metrics.hpp"
#include "core/random.hpp"
#include "model/trial.hpp"

namespace mogat::cli {

int train(const Arguments& arguments) {
  DataOptions data{.splits = 1};
  std::string model = "mogat";
  std::vector<std::string> settings;
  int epochs = FitOptions{}.epochs;
  std::uint64_t seed = 0;
  Options options("mogat train --dataset NAME|FILE [OPTIONS]", "Trains one model and scores it.");
  data.add_to(options, "1");
  options.value("model", model, "NAME", "the model (default mogat)")
      .value("set", settings, "KEY=VALUE", "a hyperparameter; may be repeated")
      .count("epochs", epochs, 1, 100'000, "the most epochs to train for (default 300)")
      .value("seed", seed, "N", "the seed of the splits and the weights (default 0)")
      .parse(arguments);

  const auto& spec = find_model(model);
  const auto config = spec.space.configure(split_commas(settings));
  const auto dataset = chem::load_dataset(data.request(seed), spec.needs_descriptors);

  using Clock = std::chrono::steady_clock;
  nlohmann::ordered_json result = {{"dataset", dataset.name}, {"model", spec.name}};
  double molecules = 0;
  std::chrono::duration<double> seconds{};
  for (std::size_t k = 0; k < dataset.splits.size(); ++k) {
    const auto& split = dataset.splits[k];
    const auto start = Clock::now();
    auto end = start;
    const auto trial = run_trial(spec, config, dataset, split,
                                 {.seed = derive_seed(seed, dataset.name, spec.name, k),
                                  .epochs = epochs,
                                  .on_epoch = [&](int, double) { end = Clock::now(); }});
    seconds += (end == start ? Clock::now() : end) - start;
    molecules += static_cast<double>(split.train.size()) * trial.epochs;
    const auto valid =
        score(dataset.targets.select(split.valid).values, trial.valid_predicted.values);
    const auto test = score(dataset.targets.select(split.test).values, trial.test_predicted.values);
    result["valid_rmse"].push_back(valid.rmse);
    result["test_rmse"].push_back(test.rmse);
    result["epochs"].push_back(trial.epochs);
    (options.json() ? std::cerr : std::cout)
        << std::format("split {}: {} epochs, valid RMSE {:.3f}, test RMSE {:.3f}\n", k,
                       trial.epochs, valid.rmse, test.rmse);
  }
  result["train_molecules_per_second"] = molecules / seconds.count();
  if (options.json()) print_json(result);
  return kDone;
}

}  // namespace mogat::cli
