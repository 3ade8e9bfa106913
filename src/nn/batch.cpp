#include "nn/batch.hpp"

#include <ATen/ops/empty.h>

#include <algorithm>
#include <numeric>

namespace mogat::nn {
namespace {

// Collects requests for parts of a buffer, then allocates it once.
class Carver {
 public:
  void reserve(Tensor& part, std::int64_t size) {
    parts_.push_back(&part);
    sizes_.push_back(size);
  }

  Tensor carve(at::TensorOptions options) const {
    auto buffer = at::empty({std::reduce(sizes_.begin(), sizes_.end())}, options);
    auto pieces = buffer.unsafe_split_with_sizes(sizes_);
    for (std::size_t i = 0; i < pieces.size(); ++i) *parts_[i] = std::move(pieces[i]);
    return buffer;
  }

 private:
  std::vector<Tensor*> parts_;
  std::vector<std::int64_t> sizes_;
};

template <class T>
void fill(const Tensor& tensor, const std::vector<T>& values, T padding = 0) {
  T* const first = tensor.data_ptr<T>();
  std::fill(std::ranges::copy(values, first).out, first + tensor.numel(), padding);
}

void fill(const ops::Links& to, const Wiring::Links& from) {
  fill(to.offsets, from.offsets, from.offsets.back());
  fill(to.index, from.index);
  fill(to.count, from.count);
  int* const owner = to.owner.data_ptr<int>();
  for (int row = 0; row + 1 < std::ssize(from.offsets); ++row) {
    std::fill(owner + from.offsets[row], owner + from.offsets[row + 1], row);
  }
  std::fill(owner + from.offsets.back(), owner + to.entries(), static_cast<int>(to.rows() - 1));
}

}  // namespace

Batch::Batch(const Plan& plan, const Shape& shape, at::TensorOptions place)
    : links_(plan.links().size()), features_(kPairTypes + 1), tallies_(plan.levels().size()) {
  Carver integers;
  Carver reals;
  reals.reserve(tallies_[kMolecules], shape.rows[kMolecules]);
  for (std::size_t id = 0; id < links_.size(); ++id) {
    const auto [from, via, to] = plan.links()[id];
    auto& links = links_[id];
    links.single = is_single(via);
    const auto entries = links.single ? shape.rows[from] : shape.entries[id];
    integers.reserve(links.offsets, shape.rows[from] + 1);
    integers.reserve(links.owner, entries);
    integers.reserve(links.index, entries);
    reals.reserve(links.count, entries);
    if (via == Via::members) reals.reserve(tallies_[to], shape.rows[to]);
  }
  const auto types = {kMolecules, kAtomTypes, kBondTypes, kPairTypes};
  for (const auto id : types) {
    reals.reserve(features_[id], shape.rows[id] * plan.feature_width(id));
  }
  integers_ = integers.carve(place.dtype(at::kInt));
  reals_ = reals.carve(place.dtype(at::kFloat));
  for (const auto id : types) {
    features_[id] = features_[id].view({shape.rows[id], plan.feature_width(id)});
  }
}

Batch::Batch(const Plan& plan, const Shape& shape, const Wiring& wiring, at::TensorOptions place)
    : Batch(plan, shape, place) {
  fill(tallies_[kMolecules], std::vector(wiring.levels[kMolecules].rows, 1.0F));
  for (std::size_t id = 0; id < links_.size(); ++id) {
    const auto& links = wiring.links[id];
    fill(links_[id], links);
    if (plan.links()[id].via != Via::members) continue;
    const auto atoms = plan.links()[id].to;
    std::vector<float> tally(wiring.levels[atoms].rows);
    for (std::size_t e = 0; e < links.index.size(); ++e) tally[links.index[e]] += links.count[e];
    fill(tallies_[atoms], tally);
  }
  for (std::size_t id = 0; id < features_.size(); ++id) {
    fill(features_[id], wiring.levels[id].features);
  }
}

void Batch::copy_from(const Batch& other) const {
  integers_.copy_(other.integers_, /*non_blocking=*/true);
  reals_.copy_(other.reals_, /*non_blocking=*/true);
}

}  // namespace mogat::nn
