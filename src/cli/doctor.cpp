#include <format>
#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/machine.hpp"
#include "cli/models.hpp"
#include "cli/program.hpp"
#include "ranks/ranks.hpp"
#include "train/hardware.hpp"

namespace mogat::cli {

int doctor(const Arguments& arguments) {
  Options options("mogat doctor",
                  "Shows the devices and libraries, and checks that each GPU replays training "
                  "steps correctly.");
  options.parse(arguments);
  auto& text = options.json() ? std::cerr : std::cout;
  const auto show = [&](const std::string& key, const std::string& value) {
    text << std::format("{:<12}{}\n", key, value) << std::flush;
  };

  auto versions = data_versions();
  versions.merge(train::library_versions());
  versions["mpi"] = mpi_version();
  auto machine = hardware();
  machine["precision"] = train::best_precision();
  for (const auto& facts : {versions, machine}) {
    for (const auto& [key, value] : facts) show(key, value);
  }

  nlohmann::ordered_json result = {
      {"versions", versions}, {"hardware", machine}, {"gpus", nlohmann::ordered_json::array()}};
  const auto [gpus, why_none] = train::find_gpus();
  if (gpus.empty()) {
    show("gpu", "none: " + why_none);
    result["why_no_gpu"] = why_none;
  }
  for (std::size_t i = 0; i < gpus.size(); ++i) {
    const auto device = std::format("cuda:{}", i);
    show(device, std::format("{}, {:.0f} GiB", gpus[i].name, gpus[i].gibibytes));
    const double difference = train::check_replay(device, models());
    show("", std::format("replayed steps match plain ones within {:.2g}%", 100 * difference));
    result["gpus"].push_back({{"name", gpus[i].name},
                              {"gibibytes", gpus[i].gibibytes},
                              {"replay_difference", difference}});
  }
  if (options.json()) print_json(result);
  return kDone;
}

}  // namespace mogat::cli
