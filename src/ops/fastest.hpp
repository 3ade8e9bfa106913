#pragma once

#include <string>

#include "core/arithmetic.hpp"

// The best back end for the processor: the fused one, or the twins in the engine-only build.
namespace mogat::ops {

class Twins;

// What this processor multiplies fastest in.
Precision fastest_precision();
// Asked for bf16 on a processor without it, it computes in fp32.
const Twins& fastest_backend(Precision precision);
std::string describe_fastest_backend();

}  // namespace mogat::ops
