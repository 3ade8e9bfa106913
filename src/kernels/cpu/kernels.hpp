#pragma once

#include <string>

#include "kernels/kernels.hpp"

namespace mogat::kernels::cpu {

// On the best instruction set that the processor has, and that ONEDNN_MAX_CPU_ISA allows.
const Kernels& kernels();
std::string instruction_set();

}  // namespace mogat::kernels::cpu
