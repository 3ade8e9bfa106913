#pragma once

#include <vector>

#include "graph/shape.hpp"
#include "graph/wiring.hpp"
#include "ops/ops.hpp"

namespace mogat::nn {

using at::Tensor;

// A wiring as tensors, padded to a shape. They are views of two buffers, so that a batch reaches
// a GPU in two copies, at addresses that a CUDA graph can keep.
class Batch {
 public:
  // Room alone, for `copy_from`.
  Batch(const Plan& plan, const Shape& shape, at::TensorOptions place);
  // `place` is on the host.
  Batch(const Plan& plan, const Shape& shape, const Wiring& wiring, at::TensorOptions place = {});
  Batch(const Plan& plan, const Wiring& wiring) : Batch(plan, Shape::of(wiring), wiring) {}

  void copy_from(const Batch& other) const;

  const ops::Links& operator[](LinkId link) const { return links_[link]; }
  // Rows of the lower level, as the rows of the upper one read them.
  ops::Term operator()(const Tensor& rows, LinkId link) const { return {rows, &links_[link]}; }
  // Of a level of types, or of kMolecules.
  const Tensor& features(LevelId level) const { return features_[level]; }
  void replace_features(LevelId level, Tensor features) { features_[level] = std::move(features); }
  // How many molecules or atoms each row stands for: of kMolecules, and of the levels that it
  // reads.
  const Tensor& tally(LevelId level) const { return tallies_[level]; }

 private:
  Tensor integers_;
  Tensor reals_;
  std::vector<ops::Links> links_;
  std::vector<Tensor> features_;
  std::vector<Tensor> tallies_;
};

}  // namespace mogat::nn
