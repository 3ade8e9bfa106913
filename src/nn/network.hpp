#pragma once

#include <string>

#include "graph/plan.hpp"
#include "nn/batch.hpp"
#include "nn/parameters.hpp"

namespace mogat::nn {

// Of an average molecule. Bonds are directed, and pairs ordered.
struct Size {
  double atoms = 0;
  double bonds = 0;
  double pairs = 0;
};

struct Output {
  Tensor predicted;  // [molecules, targets], standardised
  // For a network with attention: each order's weights on the molecules' members, and the weight
  // [molecules, orders] of each order where there are several.
  std::vector<Tensor> attention;
  Tensor order_weights;
};

// Where a layer under construction puts its parameters, and says what it reads.
struct Scope {
  Parameters& parameters;
  Plan& plan;
  std::string prefix;

  Scope operator/(const std::string& name) const { return {parameters, plan, prefix + name + "."}; }
  Scope operator/(int number) const { return *this / std::to_string(number); }
  // Uniform within 1 / sqrt(fan_in), as in PyTorch.
  Tensor uniform(const std::string& name, std::vector<std::int64_t> shape, int fan_in) const;
  Tensor constant(const std::string& name, int width, double value, bool trained) const;
};

class Network {
 public:
  Network() = default;
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  virtual ~Network() = default;

  // Before a fit, with the training molecules alone.
  virtual void observe(const Molecules& /*training*/) {}
  virtual Output forward(const Batch& batch) const = 0;
  // In the textbook model's linear maps, dot products and attention-weighted sums.
  virtual double multiply_adds(const Size& size) const = 0;

  Parameters parameters;
  Plan plan;

 protected:
  Scope scope(const std::string& name) { return {parameters, plan, name + "."}; }
};

}  // namespace mogat::nn
