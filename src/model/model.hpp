#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/group.hpp"
#include "core/hyperparameters.hpp"
#include "core/targets.hpp"
#include "graph/molecule.hpp"

namespace mogat {

struct Sample {
  Molecules molecules;
  Targets targets;  // in the original unit
};

struct FitOptions {
  std::uint64_t seed = 0;
  int epochs = 300;  // at most. With the same seed, a shorter fit is the start of a longer one.
  // Called after each epoch (from 1) with its selection_loss. It may throw to abandon the fit.
  std::function<void(int epoch, double valid_loss)> on_epoch;
  // For networks alone. A fitted model always predicts on the processor.
  std::string device = "cpu";  // or "cuda:N"
  Group* group = nullptr;      // the ranks that share each batch, all with the same options
};

// Forward FLOPs are a mean over molecules, two for each multiply-add. They are absent where they
// have no meaning, as for trees.
struct Cost {
  std::optional<double> nominal_flops;   // of the textbook model
  std::optional<double> executed_flops;  // metered, after sharing and rearranging
  std::optional<std::int64_t> parameters;
};

// Of one molecule and one target, with atoms in the molecule's order.
struct Explanation {
  double predicted = 0;
  double baseline = 0;                // the prediction with every atom's features at zero
  std::vector<double> contributions;  // signed; they sum to predicted - baseline
  std::vector<double> attention;      // sums to 1; empty for a network without attention
  std::vector<double> order_weights;  // MoGAT's weight for each round; otherwise empty
};

// What every model offers. Each call computes on its own thread alone, and const calls may run on
// several threads at once.
class Model {
 public:
  virtual ~Model() = default;

  // Keeps the state that scored best on `valid`, and returns the epochs run. Throws TrialError.
  virtual int fit(const Sample& train, const Sample& valid, const FitOptions& options) = 0;
  virtual Targets predict(const Molecules& molecules) const = 0;
  virtual Cost cost(const Molecules& molecules) const = 0;
  // Absent for a model that sees anything but atoms and bonds.
  virtual std::optional<Explanation> explain(const Molecule& /*molecule*/, int /*target*/) const {
    return std::nullopt;
  }

  // The fitted state, as data alone. `load` throws InputError for bytes that do not fit the model.
  virtual std::string save() const = 0;
  virtual void load(std::string_view bytes) = 0;
};

struct ModelSpec {
  std::string name;
  Space space;
  bool network = false;  // trains in epochs, so that a search can cut it short
  bool needs_descriptors = false;
  std::function<std::unique_ptr<Model>(const Config& config, int targets)> make;
};

}  // namespace mogat
