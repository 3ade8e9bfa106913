#include "train/device.hpp"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <malloc.h>
#include <sys/mman.h>
#include <torch/version.h>

#include <array>
#include <cstdlib>
#include <mutex>
#include <utility>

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

// Asks for huge pages under the heap that this thread's steps will use. Untouched, it costs
// nothing.
void advise_huge_pages() {
  constexpr std::size_t kBlock = 30 << 20;
  constexpr std::size_t kHugePage = 2 << 20;
  std::array<void*, 4> blocks{};
  for (auto& block : blocks) {
    block = std::aligned_alloc(kHugePage, kBlock - kHugePage);
    madvise(block, kBlock - kHugePage, MADV_HUGEPAGE);
  }
  for (auto* block : blocks) std::free(block);
}

}  // namespace

Device open_device(const std::string& name) {
  return name == "cpu" ? Device{} : open_gpu(at::Device(name).index());
}

ComputeScope::ComputeScope() {
  static std::once_flag once;
  std::call_once(once, [] {
    at::set_num_threads(1);
    keep_freed_memory();
  });
  thread_local bool ready = false;
  if (!std::exchange(ready, true)) {
    at::init_num_threads();
    advise_huge_pages();
  }
  std::fegetenv(&outer_);
  at::globalContext().setFlushDenormal(true);
}

std::string best_precision() {
  return std::string(kPrecisionNames.at(std::to_underlying(ops::fastest_precision())));
}

std::map<std::string, std::string> library_versions() {
  auto versions = gpu_library_versions();
  versions["libtorch"] = TORCH_VERSION;
  versions["kernels"] = ops::describe_fastest_backend();
  return versions;
}

}  // namespace mogat::train
