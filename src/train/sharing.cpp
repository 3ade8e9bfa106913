#include "train/sharing.hpp"

#include <c10/util/Exception.h>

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

bool fits_in_memory(const std::function<void()>& trial) {
  try {
    trial();
    return true;
  } catch (const c10::OutOfMemoryError&) {
    return false;
  } catch (const std::bad_alloc&) {
    return false;
  }
}

}  // namespace

void share_device(const std::string& device, const std::function<void()>& trial) {
  auto& turns = turns_on(device);
  if (const auto turn = turns.beside(); fits_in_memory(trial)) return;
  const auto turn = turns.alone();
  if (!fits_in_memory(trial)) throw TrialError("out of memory on " + device + ", even alone");
}

}  // namespace mogat::train
