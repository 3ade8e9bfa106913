#include "train/sharing.hpp"

#include <c10/util/Exception.h>

#include <map>
#include <mutex>
#include <shared_mutex>

#include "core/error.hpp"
#include "train/gpu.hpp"

namespace mogat::train {
namespace {

struct Turns {
  std::mutex door;  // held by a trial that waits to be alone, so that no new one overtakes it
  std::shared_mutex room;
};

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
  std::unique_lock door(turns.door);
  {
    const std::shared_lock beside(turns.room);
    door.unlock();
    if (fits_in_memory(trial)) return;
  }
  door.lock();
  const std::scoped_lock alone(turns.room);
  release_gpu_memory();
  if (!fits_in_memory(trial)) throw TrialError("out of memory on " + device + ", even alone");
}

}  // namespace mogat::train
