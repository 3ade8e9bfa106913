#include <chrono>
#include <format>
#include <iostream>
#include <nlohmann/json.hpp>

#include "chem/load.hpp"
#include "cli/commands.hpp"
#include "cli/data_options.hpp"
#include "cli/models.hpp"
#include "cli/output.hpp"
#include "cli/program.hpp"
#include "cli/progress_bar.hpp"
#include "cli/training_place.hpp"
#include "core/metrics.hpp"
#include "core/random.hpp"
#include "model/model_file.hpp"
#include "model/trial.hpp"

namespace mogat::cli {
namespace {

using Clock = std::chrono::steady_clock;

// Prints each split's scores as it ends, and gathers them for --json.
class Scores {
 public:
  Scores(const Dataset& dataset, const std::string& model, std::ostream& out)
      : dataset_(dataset), out_(out) {
    json = {{"dataset", dataset.name},
            {"model", model},
            {"molecules", dataset.molecules.size()},
            {"left_out", dataset.left_out.size()}};
    for (std::size_t t = 0; t < dataset.target_names.size(); ++t) {
      json["targets"].push_back({{"name", dataset.target_names[t]}, {"unit", dataset.units[t]}});
    }
    out << std::format("{} on {}: {} molecules", model, dataset.name, dataset.molecules.size());
    if (!dataset.left_out.empty()) {
      out << std::format(", {} left out (`mogat data check` says why)", dataset.left_out.size());
    }
    out << std::endl;  // NOLINT(performance-avoid-endl): a long wait follows
  }

  void add(int index, const Trial& trial) {
    const auto& split = dataset_.splits[index];
    const auto valid = dataset_.targets.select(split.valid);
    const auto test = dataset_.targets.select(split.test);
    json["epochs"].push_back(trial.epochs);
    json["valid_rmse"].push_back(trial.valid_loss);
    json["test_rmse"].push_back(selection_loss(test, trial.test_predicted,
                                               Scaling::fit(dataset_.targets.select(split.train))));
    json["flops"].push_back(trial.cost.nominal_flops);
    json["executed_flops"].push_back(trial.cost.executed_flops);
    json["parameters"].push_back(trial.cost.parameters);
    for (std::size_t t = 0; t < test.columns; ++t) {
      const auto on_valid = score(valid.column(t), trial.valid_predicted.column(t));
      const auto on_test = score(test.column(t), trial.test_predicted.column(t));
      auto& target = json["targets"][t];
      target["valid_rmse"].push_back(on_valid.rmse);
      target["test_rmse"].push_back(on_test.rmse);
      target["test_r2"].push_back(on_test.r2);
      target["test_mae"].push_back(on_test.mae);
      out_ << std::format(
                  "split {}{}: valid RMSE {:.3f}, test RMSE {:.3f}, R² {:.3f}, MAE {:.3f}, "
                  "epochs {}\n",
                  index, test.columns > 1 ? ", " + dataset_.target_names[t] : "", on_valid.rmse,
                  on_test.rmse, on_test.r2, on_test.mae, trial.epochs)
           << std::flush;
    }
  }

  nlohmann::ordered_json json;

 private:
  const Dataset& dataset_;
  std::ostream& out_;
};

}  // namespace

int train(const Arguments& arguments) {
  DataOptions data{.splits = 1};
  std::string model = "mogat";
  std::vector<std::string> settings;
  int epochs = FitOptions{}.epochs;
  std::uint64_t seed = 0;
  std::string out;
  int threads = 1;
  Options options("mogat train --dataset NAME|FILE [OPTIONS]",
                  "Trains one model and scores it. With several splits, the saved model is the "
                  "average of theirs.");
  data.add_to(options, "1");
  TrainingPlace place;
  place.add_to(options);
  options.value("model", model, "NAME", "the model (default mogat)")
      .value("set", settings, "KEY=VALUE", "a hyperparameter; may be repeated")
      .count("epochs", epochs, 1, 100'000, "the most epochs to train for (default 300)")
      .value("seed", seed, "N", "the seed of the splits and the weights (default 0)")
      .value("out", out, "MODEL", "save the model, for `mogat predict` and `mogat explain`")
      .threads(threads)
      .parse(arguments);

  const auto& spec = find_model(model);
  const auto config = spec.space.configure(split_commas(settings));
  const auto request = data.request(seed);
  place.open(spec);
  if (!place.leads()) out.clear();
  if (!out.empty()) prepare_output(out, "model file", is_model_file);
  const auto dataset = chem::load_dataset(request, spec.needs_descriptors, threads);

  std::ostream nowhere(nullptr);
  auto& text = !place.leads() ? nowhere : options.json() ? std::cerr : std::cout;
  Scores scores(dataset, spec.name, text);
  std::vector<Fit> fits;
  double molecules = 0;
  std::chrono::duration<double> seconds{};
  for (int k = 0; k < std::ssize(dataset.splits); ++k) {
    const auto& split = dataset.splits[k];
    const auto start = Clock::now();
    auto end = start;
    std::optional<ProgressBar> bar(std::in_place);
    const auto on_epoch = [&](int epoch, double loss) {
      end = Clock::now();
      if (!place.leads()) return;
      bar->update(std::format("split {}: epoch {}, valid RMSE {:.3f}", k, epoch, loss));
    };
    const auto trial = run_trial(spec, config, dataset, split,
                                 {.seed = derive_seed(seed, dataset.name, spec.name, k),
                                  .epochs = epochs,
                                  .on_epoch = on_epoch,
                                  .device = place.device(),
                                  .group = place.group()});
    bar.reset();
    seconds += (end == start ? Clock::now() : end) - start;
    molecules += static_cast<double>(split.train.size()) * trial.epochs;
    scores.add(k, trial);
    if (!out.empty()) {
      fits.push_back({spec.name, config, k, trial.model->save(), trial.test_predicted});
    }
  }
  scores.json["device"] = place.device();
  scores.json["train_molecules_per_second"] = molecules / seconds.count();

  if (!out.empty()) {
    write_model(out, assemble_model(spec.name, dataset, std::move(fits)));
    scores.json["out"] = out;
    text << "Saved the model to " << out << '\n';
  }
  if (options.json() && place.leads()) print_json(scores.json);
  return kDone;
}

}  // namespace mogat::cli
