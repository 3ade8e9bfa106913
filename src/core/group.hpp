#pragma once

#include <cstddef>

namespace mogat {

// The ranks that train one model together.
class Group {
 public:
  virtual ~Group() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  // Leaves the sum over all ranks on each. `values` is in the memory of the device that trains.
  virtual void sum(float* values, std::size_t count) = 0;
};

}  // namespace mogat
