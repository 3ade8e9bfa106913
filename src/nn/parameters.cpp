#include "nn/parameters.hpp"

#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <span>

#include "core/error.hpp"
#include "core/random.hpp"

namespace mogat::nn {
namespace {

std::int64_t size_of(const Parameters::Entry& entry) { return c10::multiply_integers(entry.shape); }

// Each entry starts on a cache line.
std::int64_t room_for(const Parameters::Entry& entry) { return (size_of(entry) + 15) / 16 * 16; }

std::span<float> values_of(const Parameters::Entry& entry) {
  return {entry.tensor.data_ptr<float>(), static_cast<std::size_t>(size_of(entry))};
}

}  // namespace

Tensor Parameters::add(Entry entry) {
  entry.tensor = at::empty({0});
  return entries_.emplace_back(std::move(entry)).tensor;
}

void Parameters::allocate() { bind(at::zeros({room(true) + room(false)}), {}); }

void Parameters::initialise(std::uint64_t seed) {
  allocate();
  for (const auto& entry : entries_) {
    Random random(derive_seed(seed, entry.name));
    for (auto& value : values_of(entry)) {
      value = static_cast<float>(entry.centre + entry.spread * random.uniform(-1, 1));
    }
  }
}

void Parameters::load(const std::vector<StoredTensor>& stored) {
  const auto fits = [](const Entry& entry, const StoredTensor& tensor) {
    return entry.name == tensor.name && entry.shape == tensor.shape &&
           size_of(entry) == std::ssize(tensor.values);
  };
  if (!std::ranges::equal(entries_, stored, fits)) {
    throw InputError("the weights are not those of this network");
  }
  for (std::size_t i = 0; i < stored.size(); ++i) {
    std::ranges::copy(stored[i].values, values_of(entries_[i]).begin());
  }
}

std::vector<StoredTensor> Parameters::store() const {
  std::vector<StoredTensor> stored;
  for (const auto& entry : entries_) {
    const auto values = values_of(entry);
    stored.push_back({entry.name, entry.shape, {values.begin(), values.end()}});
  }
  return stored;
}

void Parameters::start_training(at::Device device) {
  const auto moved = all_.to(device);
  bind(moved, moved.new_zeros({room(true)}));
}

void Parameters::finish_training() { bind(all_.cpu(), {}); }

std::int64_t Parameters::count() const {
  std::int64_t total = 0;
  for (const auto& entry : entries_) total += entry.trained ? size_of(entry) : 0;
  return total;
}

std::int64_t Parameters::room(bool trained) const {
  std::int64_t total = 0;
  for (const auto& entry : entries_) total += entry.trained == trained ? room_for(entry) : 0;
  return total;
}

void Parameters::bind(Tensor all, Tensor gradient) {
  all_ = std::move(all);
  gradient_ = std::move(gradient);
  std::int64_t next_trained = 0;
  std::int64_t next_other = room(true);
  for (const auto& entry : entries_) {
    auto& next = entry.trained ? next_trained : next_other;
    const auto share = [&](const Tensor& flat) {
      return flat.narrow(0, next, size_of(entry)).view(entry.shape);
    };
    const bool learns = entry.trained && gradient_.defined();
    entry.tensor.set_data(share(all_));
    entry.tensor.set_requires_grad(learns);
    entry.tensor.mutable_grad() = learns ? share(gradient_) : Tensor();
    next += room_for(entry);
  }
}

}  // namespace mogat::nn
