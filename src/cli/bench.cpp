#include <format>
#include <iostream>
#include <nlohmann/json.hpp>

#include "chem/load.hpp"
#include "cli/commands.hpp"
#include "cli/data_options.hpp"
#include "cli/models.hpp"
#include "cli/program.hpp"
#include "core/error.hpp"
#include "train/placement.hpp"
#include "train/throughput.hpp"

namespace mogat::cli {

int bench(const Arguments& arguments) {
  DataOptions data{.datasets = {"esol"}, .splits = 1};
  std::vector<std::string> names;
  for (const auto& spec : models()) {
    if (spec.network && !spec.needs_descriptors) names.push_back(spec.name);
  }
  std::vector<std::string> settings;
  train::Workload workload{.device = "auto"};
  Options options("mogat bench [OPTIONS]",
                  "Measures molecules trained and scored a second, batch building included.");
  data.add_to(options, "1");
  options.value("models", names, "A,B", "the networks (default: all but hybrid)")
      .value("set", settings, "KEY=VALUE", "a hyperparameter (batch_size is 200 unless set)")
      .value("seconds", workload.seconds, "S", "how long to time each network (default 3)")
      .value("device", workload.device, "auto|cpu|cuda", "where to train (default auto)")
      .count("trials", workload.trials, 1, 256, "how many to run at once (default 1)")
      .parse(arguments);
  settings = split_commas(settings);
  settings.insert(settings.begin(), "batch_size=200");
  std::vector<std::pair<const ModelSpec*, Config>> networks;
  bool descriptors = false;
  for (const auto& name : split_commas(names)) {
    const auto& spec = find_model(name);
    if (!spec.network) throw InputError(name + " is not a network, and has no training rate");
    descriptors |= spec.needs_descriptors;
    networks.emplace_back(&spec, spec.space.configure(settings));
  }
  workload.device = train::place(workload.device);

  auto rates = nlohmann::ordered_json::array();
  for (const auto& request : data.requests(0)) {
    const auto dataset = chem::load_dataset(request, descriptors);
    for (const auto& [spec, config] : networks) {
      const double rate = train::measure_throughput(*spec, config, dataset, workload);
      const double scored = train::measure_scoring(*spec, config, dataset);
      rates.push_back({{"dataset", dataset.name},
                       {"model", spec->name},
                       {"molecules_per_second", rate},
                       {"scored_per_second", scored}});
      (options.json() ? std::cerr : std::cout)
          << std::format("{:<16}{:<14}{:>10.0f} trained/s{:>10.0f} scored/s\n", dataset.name,
                         spec->name, rate, scored)
          << std::flush;
    }
  }
  if (options.json()) print_json({{"device", workload.device}, {"rates", rates}});
  return kDone;
}

}  // namespace mogat::cli
