#include "kernels/cuda/queue.hpp"

#include <new>

#include "core/error.hpp"

namespace mogat::kernels::cuda {

cudaStream_t& queue() {
  thread_local cudaStream_t stream = nullptr;
  return stream;
}

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  cudaGetLastError();  // clears it, or LibTorch would report it again
  if (error == cudaErrorMemoryAllocation) throw std::bad_alloc();
  throw DeviceError(std::string("CUDA: ") + cudaGetErrorString(error));
}

}  // namespace mogat::kernels::cuda
