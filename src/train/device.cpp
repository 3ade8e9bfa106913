#include "train/device.hpp"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <malloc.h>
#include <torch/version.h>

#include <mutex>

#include "ops/fastest.hpp"
#include "train/gpu.hpp"
#include "train/hardware.hpp"

namespace mogat::train {
namespace {

// A step frees all that it allocates. Returning that to the system would cost a page fault for
// every 4 KiB of the next step.
void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 512 << 20);
  mallopt(M_TOP_PAD, 64 << 20);
}

}  // namespace

const ops::Backend& Device::backend(Precision precision) const {
  return fused ? ops::fastest_backend(precision) : ops::twins();
}

Device open_device(const std::string& name) {
  return name == "cpu" ? Device{} : open_gpu(at::Device(name).index());
}

ComputeScope::ComputeScope() {
  static std::once_flag once;
  std::call_once(once, [] {
    at::set_num_threads(1);
    keep_freed_memory();
  });
  at::init_num_threads();
  std::fegetenv(&outer_);
  at::globalContext().setFlushDenormal(true);
}

std::string best_precision() {
  return ops::fastest_precision() == Precision::bf16 ? "bf16" : "fp32";
}

std::map<std::string, std::string> library_versions() {
  auto versions = gpu_library_versions();
  versions["libtorch"] = TORCH_VERSION;
  versions["kernels"] = ops::describe_fastest_backend();
  return versions;
}

}  // namespace mogat::train
