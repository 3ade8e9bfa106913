#pragma once

#include "kernels/kernels.hpp"

namespace mogat::kernels::cuda {

// Each joins the thread's queue() and returns at once, so a CUDA graph can hold it.
const Kernels& kernels();

}  // namespace mogat::kernels::cuda
