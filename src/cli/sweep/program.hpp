#pragma once

#include "cli/sweep/engine.hpp"

namespace mogat::cli {

// The whole of mogat-sweep, on any rank. It returns only if MPI was never started.
int sweep_main(int argc, char** argv, const Engine& engine);

}  // namespace mogat::cli
