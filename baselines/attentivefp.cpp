// AttentiveFP (Xiong et al. 2020): rounds of attention over neighbours, then one attentive readout.
#include "baselines/baselines.hpp"
#include "nn/attentive.hpp"
#include "train/network_spec.hpp"

namespace mogat {
namespace {

using namespace nn;

class AttentiveFp : public Network {
 public:
  AttentiveFp(const Config& config, int targets)
      : shape_(config),
        rounds_(scope("rounds"), shape_),
        readout_(scope("readouts") / 0, shape_, rounds_.level(shape_.rounds - 1)),
        head_(scope("head"), shape_.width, targets) {}

  Output forward(const Batch& batch) const override {
    const auto [molecule, attention] = readout_(batch, rounds_(batch).back());
    return {head_(dropout(molecule, shape_.dropout)), {attention}};
  }

  double multiply_adds(const Size& size) const override {
    return rounds_.cost(size) + readout_.cost(size) + head_.cost();
  }

 private:
  AttentiveShape shape_;
  AttentiveRounds rounds_;
  AttentiveReadout readout_;
  Linear head_;
};

}  // namespace

ModelSpec attentivefp_spec() {
  return network_spec<AttentiveFp>("attentivefp", attentive_space("after"));
}

}  // namespace mogat
