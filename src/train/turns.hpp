#pragma once

#include <mutex>
#include <shared_mutex>

namespace mogat::train {

// Many threads beside each other, or one alone. A std::shared_mutex by itself would let newcomers
// keep that one waiting for ever.
class Turns {
 public:
  std::shared_lock<std::shared_mutex> beside() {
    const std::scoped_lock door(door_);
    return std::shared_lock(room_);
  }
  std::unique_lock<std::shared_mutex> alone() {
    const std::scoped_lock door(door_);
    return std::unique_lock(room_);
  }

 private:
  std::mutex door_;
  std::shared_mutex room_;
};

}  // namespace mogat::train
