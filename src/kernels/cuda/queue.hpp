#pragma once

#include <cuda_runtime_api.h>

namespace mogat::kernels::cuda {

// The stream that the calling thread's kernels and products join.
cudaStream_t& queue();

// Throws std::bad_alloc or DeviceError.
void check(cudaError_t error);

}  // namespace mogat::kernels::cuda
