#include "ops/backend.hpp"
#include "ops/fastest.hpp"

namespace mogat::ops {

Precision fastest_precision() { return Precision::fp32; }

const Backend& fastest_backend(Precision /*precision*/) { return twins(); }

std::string describe_fastest_backend() { return "plain ATen calls"; }

}  // namespace mogat::ops
