#pragma once

#include "cli/sweep/engine.hpp"
#include "store/study.hpp"

namespace mogat::cli {

// The command, the time, and the versions and hardware of this process.
store::Run describe_run(const Arguments& arguments, int ranks, const Engine& engine);

}  // namespace mogat::cli
