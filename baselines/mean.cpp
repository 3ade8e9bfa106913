#include "baselines/baselines.hpp"
#include "core/archive.hpp"

namespace mogat {
namespace {

// The training mean: the floor that every table shows.
class Mean : public Model {
 public:
  explicit Mean(int targets) : mean_(targets) {}

  int fit(const Sample& train, const Sample& /*valid*/, const FitOptions& /*options*/) override {
    mean_ = Scaling::fit(train.targets).mean;
    return 1;
  }

  Targets predict(const Molecules& molecules) const override {
    Targets predicted{.columns = mean_.size()};
    for (std::size_t i = 0; i < molecules.size(); ++i) {
      predicted.values.insert(predicted.values.end(), mean_.begin(), mean_.end());
    }
    return predicted;
  }

  Cost cost(const Molecules& /*molecules*/) const override {
    return {.parameters = std::ssize(mean_)};
  }

  std::string save() const override { return to_bytes(mean_); }

  void load(std::string_view bytes) override {
    auto mean = from_bytes<std::vector<double>>(bytes);
    if (mean.size() != mean_.size()) throw InputError("the number of targets differs");
    mean_ = std::move(mean);
  }

 private:
  std::vector<double> mean_;
};

}  // namespace

ModelSpec mean_spec() {
  return {.name = "mean",
          .make = [](const Config&, int targets) { return std::make_unique<Mean>(targets); }};
}

}  // namespace mogat
