#pragma once

#include <c10/core/Device.h>

#include <cfenv>
#include <functional>
#include <string>

#include "core/arithmetic.hpp"
#include "ops/backend.hpp"
#include "ops/fastest.hpp"

namespace mogat::train {

using Work = std::function<void()>;

// Where the calling thread trains.
struct Device {
  at::Device place = at::kCPU;
  const ops::Backend& (*backend)(Precision) = ops::fastest_backend;
  // Records work without running it, and returns what replays it on the same memory. Empty where
  // launches are cheap. On a GPU it also keeps the thread's stream current, while it lives.
  std::function<Work(const Work&)> capture;
};

// "cpu" or "cuda:N". Throws InputError.
Device open_device(const std::string& name);

// Work that runs plainly once, which readies the libraries, and is replayed from then on.
class Repeated {
 public:
  Repeated(const Device& device, Work work) : device_(device), work_(std::move(work)) {}

  void operator()() {
    if (replay_) return replay_();
    work_();
    if (device_.capture) replay_ = device_.capture(work_);
  }

 private:
  const Device& device_;
  Work work_;
  Work replay_;
};

// While it lives, the calling thread computes alone and reads denormal numbers as zero: decayed
// weights and moments reach them, and they are a hundred times slower.
class ComputeScope {
 public:
  ComputeScope();
  ComputeScope(const ComputeScope&) = delete;
  ComputeScope& operator=(const ComputeScope&) = delete;
  ~ComputeScope() { std::fesetenv(&outer_); }

 private:
  std::fenv_t outer_{};
};

}  // namespace mogat::train
