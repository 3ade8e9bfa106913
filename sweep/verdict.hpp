#pragma once

#include <cstdlib>
#include <fstream>
#include <string_view>

namespace mogat::sweep {

// In place of an exit status: the study is not done, and another run should get further.
inline constexpr const char* kRequeue = "requeue";

// Writes to the file that MOGAT_STATUS_FILE names, for a job script. A fault-tolerant mpirun can
// exit with 0 however its ranks ended.
inline void post_verdict(std::string_view verdict) {
  if (const char* path = std::getenv("MOGAT_STATUS_FILE")) std::ofstream(path) << verdict << '\n';
}

}  // namespace mogat::sweep
