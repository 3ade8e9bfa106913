#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <string>
#include <vector>

namespace mogat::nn {

using at::Tensor;

// A parameter as a file holds it.
struct StoredTensor {
  std::string name;
  std::vector<std::int64_t> shape;
  std::vector<float> values;

  static void fields(auto& self, auto& archive) { archive(self.name, self.shape, self.values); }
};

// All of a network's numbers, as views of one buffer: Adam's step, the all-reduce and a snapshot
// are each one call.
class Parameters {
 public:
  struct Entry {
    std::string name;
    std::vector<std::int64_t> shape;
    double centre = 0;  // it starts uniform within `spread` of this
    double spread = 0;
    bool trained = true;  // running statistics are not
    Tensor tensor;
  };

  // The tensor is empty until `allocate`, which follows the last entry and sets all to zero.
  Tensor add(Entry entry);
  void allocate();
  void initialise(std::uint64_t seed);
  // Throws InputError unless the names and shapes are this network's.
  void load(const std::vector<StoredTensor>& stored);
  std::vector<StoredTensor> store() const;

  // Moves the values to a device, and gives each trained tensor its share of `gradient()`.
  void start_training(at::Device device);
  // Back on the processor, and constant, so that threads can share them.
  void finish_training();

  const Tensor& all() const { return all_; }
  Tensor trained() const { return all_.narrow(0, 0, gradient_.size(0)); }
  const Tensor& gradient() const { return gradient_; }
  const std::vector<Entry>& entries() const { return entries_; }
  std::int64_t count() const;

 private:
  std::int64_t room(bool trained) const;
  void bind(Tensor all, Tensor gradient);

  std::vector<Entry> entries_;
  Tensor all_;  // the trained entries come first
  Tensor gradient_;
};

}  // namespace mogat::nn
