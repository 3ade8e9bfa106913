#include "train/sharing.hpp"

#include <c10/util/Exception.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>
#include <map>
#include <mutex>

#include "core/error.hpp"
#include "train/turns.hpp"

namespace mogat::train {
namespace {

Turns& turns_on(const std::string& device) {
  static std::mutex mutex;
  static std::map<std::string, Turns> all;
  const std::scoped_lock lock(mutex);
  return all[device];
}

// Only the GPU's caching allocator throws OutOfMemoryError. These come from the processor's
// allocator, the CUDA runtime and cuBLAS.
bool lacks_memory(const c10::Error& error) {
  constexpr std::array kTexts = {"can't allocate memory", "out of memory", "ALLOC_FAILED"};
  return std::ranges::any_of(kTexts, [&](const char* text) { return error.msg().contains(text); });
}

bool fits_in_memory(const std::string& device, const std::function<void()>& trial) {
  try {
    trial();
    return true;
  } catch (const c10::OutOfMemoryError&) {
    return false;
  } catch (const std::bad_alloc&) {
    return false;
  } catch (const c10::Error& error) {
    if (lacks_memory(error)) return false;
    if (!device.starts_with("cuda")) throw;
    // A CUDA error can outlast its trial, and would fail every later one within milliseconds.
    // The jobs of a rank that ends go to other ranks, or to the next run.
    std::cerr << device << " failed: " << error.what_without_backtrace() << '\n';
    std::_Exit(1);
  }
}

}  // namespace

void share_device(const std::string& device, const std::function<void()>& trial) {
  auto& turns = turns_on(device);
  if (const auto turn = turns.beside(); fits_in_memory(device, trial)) return;
  const auto turn = turns.alone();
  if (fits_in_memory(device, trial)) return;
  throw TrialError("out of memory on " + device + ", even alone");
}

}  // namespace mogat::train
