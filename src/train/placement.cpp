#include "train/placement.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/error.hpp"

namespace mogat::train {
namespace {

// Under mpirun, Slurm's variables describe the launcher and not the rank, so they come last.
constexpr std::array kLocalRank = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                   "SLURM_LOCALID"};

// The rank's place among those that see the same GPUs.
std::size_t local_rank(const Environment& environment) {
  const auto text = [&](const std::string& name) {
    return environment.contains(name) ? environment.at(name) : "";
  };
  for (const std::string name : kLocalRank) {
    if (!environment.contains(name)) continue;
    // srun --gpus-per-task shows each task its own GPUs alone.
    const bool bound = environment.contains("SLURM_GPUS_PER_TASK") ||
                       text("SLURM_NTASKS_PER_GPU") == "1" ||
                       text("SLURM_TRES_PER_TASK").contains("gpu");
    return name == "SLURM_LOCALID" && bound ? 0 : std::strtoul(text(name).c_str(), nullptr, 10);
  }
  return 0;
}

Environment read_environment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    environment[text.substr(0, text.find('='))] = text.substr(text.find('=') + 1);
  }
  return environment;
}

}  // namespace

std::string place(const std::string& request, const Gpus& gpus, const Environment& environment) {
  check_choice("device", request, {"auto", "cpu", "cuda"});
  const auto count = gpus.visible.size();
  if (request == "cuda" && count == 0) {
    std::string message = "--device cuda needs a GPU, but " + gpus.why_none;
    if (environment.contains("CUDA_VISIBLE_DEVICES")) {
      message += "; CUDA_VISIBLE_DEVICES is \"" + environment.at("CUDA_VISIBLE_DEVICES") + "\"";
    }
    throw InputError(message);
  }
  const auto rank = local_rank(environment);
  if (request == "cpu" || (request == "auto" && rank >= count)) return "cpu";
  return "cuda:" + std::to_string(rank % count);
}

std::string place(const std::string& request) {
  // Looking for GPUs starts the driver, which takes a while.
  return place(request, request == "cpu" ? Gpus{} : find_gpus(), read_environment());
}

bool all_on_own_gpus(const std::vector<std::string>& uuids) {
  const auto without = std::ranges::count(uuids, "");
  if (without == std::ssize(uuids)) return false;
  if (without > 0) {
    throw InputError("only some ranks have a GPU: start one rank for each, or use --device cpu");
  }
  for (auto rank = uuids.begin(); rank != uuids.end(); ++rank) {
    const auto first = std::find(uuids.begin(), rank, *rank);
    if (first == rank) continue;
    throw InputError("ranks " + std::to_string(first - uuids.begin()) + " and " +
                     std::to_string(rank - uuids.begin()) +
                     " are on one GPU, which NCCL refuses: start one rank for each GPU");
  }
  return true;
}

}  // namespace mogat::train
