#include "cli/training_place.hpp"

#include "core/error.hpp"
#include "train/gpu.hpp"
#include "train/placement.hpp"

namespace mogat::cli {

void TrainingPlace::add_to(Options& options) {
  options.value("device", device_, "auto|cpu|cuda", "where a network trains (default auto)")
      .flag("data-parallel", data_parallel_, "under mpirun, split each batch over the ranks");
}

void TrainingPlace::open(const ModelSpec& spec) {
  if (!spec.network && (data_parallel_ || device_ == "cuda")) {
    throw InputError(spec.name +
                     " trains on one core: --data-parallel and --device cuda are for networks");
  }
  device_ = train::place(!spec.network && device_ == "auto" ? "cpu" : device_);
  const int gpu = device_ == "cpu" ? -1 : std::stoi(device_.substr(device_.find(':') + 1));
  if (gpu >= 0) train::check_replay(device_, {spec});
  if (!data_parallel_) return;
  ranks_ = join_ranks();
  if (train::all_on_own_gpus(ranks_->gather(gpu < 0 ? "" : train::find_gpus().visible[gpu].uuid))) {
    nccl_ = train::join_nccl(gpu, ranks_->rank(), ranks_->size(),
                             [&](auto bytes) { ranks_->broadcast(bytes); });
  }
}

}  // namespace mogat::cli
