#include "core/error.hpp"
#include "train/device.hpp"
#include "train/gpu.hpp"
#include "train/hardware.hpp"

namespace mogat::train {

constexpr const char* kWhyNone = "this build of MoGAT has no CUDA (see docs/gpu.md)";

Gpus find_gpus() { return {.why_none = kWhyNone}; }

Device open_gpu(int /*index*/) { throw InputError(kWhyNone); }

std::map<std::string, std::string> gpu_library_versions() { return {}; }

std::unique_ptr<Group> join_nccl(int /*gpu*/, int /*rank*/, int /*size*/,
                                 const Broadcast& /*broadcast*/) {
  throw InputError(kWhyNone);
}

}  // namespace mogat::train
