// MoGAT (Lee et al. 2023): AttentiveFP's rounds with a readout after every one, so that a molecule
// is seen at each order of neighbourhood, and attention to weigh those orders.
#include "mogat/mogat.hpp"

#include <ATen/ops/stack.h>

#include <cmath>

#include "nn/attentive.hpp"
#include "train/network_spec.hpp"

namespace mogat {
namespace {

using namespace nn;

// Eq. 8: each order is weighted by the attention that all orders pay it.
// orders: [molecules, layers, width] -> [molecules, layers]
Tensor order_weights(const Tensor& orders) {
  const auto similarity = ops::batched_product(orders, orders.transpose(1, 2));
  return similarity.div(std::sqrt(orders.size(2))).softmax(2).mean(1);
}

class Mogat : public Network {
 public:
  Mogat(const Config& config, int targets)
      : shape_(config),
        rounds_(scope("rounds"), shape_),
        head_(scope("head"), shape_.width, targets) {
    for (int k = 0; k < shape_.rounds; ++k) {
      readouts_.emplace_back(scope("readouts") / k, shape_, rounds_.level(k));
    }
  }

  Output forward(const Batch& batch) const override {
    const auto states = rounds_(batch);
    Output output;
    std::vector<Tensor> embeddings;
    for (int k = 0; k < shape_.rounds; ++k) {
      const auto [embedding, attention] = readouts_[k](batch, states[k]);
      embeddings.push_back(embedding);
      output.attention.push_back(attention);
    }
    const auto orders = at::stack(embeddings, 1);
    output.order_weights = order_weights(orders);
    const auto molecule = ops::batched_product(output.order_weights.unsqueeze(1), orders);
    output.predicted = head_(dropout(molecule.squeeze(1), shape_.dropout));
    return output;
  }

  double multiply_adds(const Size& size) const override {
    const double orders = shape_.rounds;
    return rounds_.cost(size) + orders * readouts_[0].cost(size) +
           (orders * orders + orders) * shape_.width + head_.cost();
  }

 private:
  AttentiveShape shape_;
  AttentiveRounds rounds_;
  std::vector<AttentiveReadout> readouts_;
  Linear head_;
};

}  // namespace

// Eq. 6 applies the reset gate before the hidden product.
ModelSpec mogat_spec() { return network_spec<Mogat>("mogat", attentive_space("before")); }

}  // namespace mogat
