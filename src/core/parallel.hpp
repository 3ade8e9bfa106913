#pragma once

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <vector>

namespace mogat {

// The cores that this process may run on, which under a scheduler are fewer than the node's.
inline int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// Calls work(0) to work(count - 1) on up to `threads` threads, this one among them. An exception
// ends the loop and reaches the caller.
void parallel_for(std::size_t count, int threads, const auto& work) {
  std::atomic<std::size_t> next = 0;
  const auto loop = [&] {
    try {
      for (auto i = next++; i < count; i = next++) work(i);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<std::size_t>(count, threads)) {
    others.push_back(std::async(std::launch::async, loop));
  }
  loop();
  for (auto& other : others) other.get();
}

}  // namespace mogat
