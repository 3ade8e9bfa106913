#include "train/gpu.hpp"

#include <ATen/Context.h>
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDACachingAllocator.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/util/ScopeExit.h>
#include <nccl.h>

#include <utility>

#include "train/device.hpp"
#include "train/hardware.hpp"
#include "train/turns.hpp"

namespace mogat::train {
namespace {

// LibTorch allows one capture at a time in a process, and no other CUDA call meanwhile.
Turns& cuda_turns() {
  static Turns turns;
  return turns;
}

// LibTorch's pool hands out its 32 streams in rotation, so two live trials could get the same one.
// A stream lasts as long as the process, like the memory and cuBLAS workspace cached for it.
c10::cuda::CUDAStream stream_of_this_thread(c10::DeviceIndex gpu) {
  thread_local std::map<c10::DeviceIndex, cudaStream_t> streams;
  if (!streams.contains(gpu)) {
    at::globalContext().lazyInitDevice(at::kCUDA);
    c10::cuda::set_device(gpu);
    // Otherwise each trial spins a core while it waits for its validation scores.
    C10_CUDA_CHECK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    cudaStream_t stream = nullptr;
    C10_CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    streams[gpu] = stream;
  }
  return c10::cuda::getStreamFromExternal(streams[gpu], gpu);
}

// One trial's use of a GPU, on one thread. It lets others be alone between its replays.
class Visit {
 public:
  explicit Visit(c10::DeviceIndex gpu) : current_(stream_of_this_thread(gpu)) {}

  void give_way() {
    beside_.unlock();
    beside_ = cuda_turns().beside();
  }

  void alone(const Work& work) {
    beside_.unlock();
    const auto rejoin = c10::make_scope_exit([this] { beside_ = cuda_turns().beside(); });
    const auto turn = cuda_turns().alone();
    work();
  }

 private:
  std::shared_lock<std::shared_mutex> beside_ = cuda_turns().beside();
  c10::cuda::CUDAStreamGuard current_;
};

// A trial's graphs must end together: ending one frees the cuBLAS workspace of their stream.
Work capture(const std::shared_ptr<Visit>& visit, const Work& work) {
  static bool ended_graphs = false;  // used only while alone
  const std::shared_ptr<at::cuda::CUDAGraph> graph(new at::cuda::CUDAGraph, [visit](auto* done) {
    // Its memory must outlast its last replay, and it leaves a list that all graphs share.
    cudaStreamSynchronize(c10::cuda::getCurrentCUDAStream());
    visit->alone([done] {
      delete done;
      ended_graphs = true;
    });
  });
  visit->alone([&] {
    // The allocator cannot give back the memory of old graphs once a capture has begun.
    if (std::exchange(ended_graphs, false)) c10::cuda::CUDACachingAllocator::emptyCache();
    graph->capture_begin({0, 0}, cudaStreamCaptureModeThreadLocal);
    try {
      work();
    } catch (...) {
      graph->capture_end();  // or the stream would stay in capture
      throw;
    }
    graph->capture_end();
  });
  return [visit, graph] {
    visit->give_way();
    graph->replay();
  };
}

}  // namespace

Gpus find_gpus() {
  int count = 0;
  if (const auto error = cudaGetDeviceCount(&count); error != cudaSuccess) {
    cudaGetLastError();  // clears it
    return {.why_none = std::string("CUDA says: ") + cudaGetErrorString(error)};
  }
  Gpus gpus{.why_none = "CUDA finds no device"};
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp facts{};
    C10_CUDA_CHECK(cudaGetDeviceProperties(&facts, index));
    if (CUDART_VERSION >= 13000 && 10 * facts.major + facts.minor < 75) {
      return {.why_none = std::string(facts.name) + " is too old for CUDA 13"};
    }
    gpus.visible.push_back({facts.name, std::string(facts.uuid.bytes, sizeof facts.uuid.bytes),
                            static_cast<double>(facts.totalGlobalMem) / (1 << 30)});
  }
  return gpus;
}

Device open_gpu(int index) {
  const auto gpu = static_cast<c10::DeviceIndex>(index);
  const auto visit = std::make_shared<Visit>(gpu);
  return {.place = {at::kCUDA, gpu},
          .backend = ops::twins_backend,
          .capture = [visit](const Work& work) { return capture(visit, work); }};
}

std::map<std::string, std::string> gpu_library_versions() {
  return {{"cuda", std::to_string(CUDART_VERSION / 1000) + "." +
                       std::to_string(CUDART_VERSION % 1000 / 10)},
          {"nccl", std::to_string(NCCL_MAJOR) + "." + std::to_string(NCCL_MINOR)}};
}

}  // namespace mogat::train
