#include "train/fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "core/metrics.hpp"
#include "core/random.hpp"
#include "train/average.hpp"
#include "train/scoring.hpp"

namespace mogat::train {
namespace {

// Part `index` of `parts`, whose sizes differ by one at most.
std::span<const std::int32_t> part(std::span<const std::int32_t> rows, std::size_t index,
                                   std::size_t parts) {
  const auto first = rows.size() * index / parts;
  return rows.subspan(first, rows.size() * (index + 1) / parts - first);
}

Precision precision_named(std::string_view name) {
  if (name == "auto") return ops::fastest_precision();
  return static_cast<Precision>(std::ranges::find(kPrecisionNames, name) - kPrecisionNames.begin());
}

// Sums on a GPU run in no fixed order, and the ranks must all stop at one epoch.
double agree(double loss, Group* group, const Tensor& like) {
  if (group == nullptr) return loss;
  const auto shared = like.new_full({1}, group->rank() == 0 ? loss : 0);
  group->sum(shared.data_ptr<float>(), 1);
  return shared.item<float>();
}

}  // namespace

Lesson Course::lesson(std::span<const std::int32_t> batch, std::uint64_t seed) {
  const int rank = group_ != nullptr ? group_->rank() : 0;
  const auto share = part(batch, rank, group_ != nullptr ? group_->size() : 1);
  const auto known = std::ranges::count_if(targets_.select(batch).values,
                                           [](double value) { return !std::isnan(value); });
  return {batcher_.select(share), targets_.select(share), 1.0 / std::max<double>(known, 1),
          static_cast<std::uint32_t>(derive_seed(seed, rank))};
}

int fit(nn::Network& network, const Config& config, const Sample& train, const Sample& valid,
        const FitOptions& options) {
  auto& parameters = network.parameters;
  parameters.initialise(derive_seed(options.seed, "weights"));
  network.observe(train.molecules);
  const auto scaling = Scaling::fit(train.targets);
  Course course(network.plan, train.molecules, scaling.standardise(train.targets), options.group);

  // As late as can be: on a GPU, a trial that wants to capture waits for all that have opened it.
  const auto device = open_device(options.device);
  parameters.start_training(device.place);
  Scorer scorer(network, device, valid.molecules);
  const auto precision = precision_named(config.text("precision"));
  Stepper stepper(network, device, {precision, config.real("weight_decay"), options.group});

  std::vector<std::int32_t> order(train.molecules.size());
  std::ranges::iota(order, 0);
  // Batches of nearly equal size: a last one of a few molecules would jolt every epoch's end.
  const auto batches = (order.size() - 1) / config.integer("batch_size") + 1;
  const int patience = config.integer("patience");
  Random random(derive_seed(options.seed, "batches"));

  Average average(parameters.all(), config.real("averaging"));
  const auto best = parameters.all().clone();
  double best_loss = HUGE_VAL;
  int best_epoch = 0;
  int epoch = 0;
  while (epoch < options.epochs && (patience == 0 || epoch - best_epoch < patience)) {
    ++epoch;
    random.shuffle(order);
    for (std::size_t b = 0; b < batches; ++b) {
      stepper.step(course.lesson(part(order, b, batches), random.bits()),
                   config.real("learning_rate"));
      average.add_step();
    }

    Targets predicted{.columns = valid.targets.columns};
    average.stand_in([&] { scorer.predict(predicted); });
    // A saturating gate can hide a weight that is not finite.
    const bool finite = std::isfinite(average.mean().sum().item<float>());
    const double loss =
        agree(finite ? selection_loss(valid.targets, scaling.restore(predicted), scaling) : NAN,
              options.group, best);
    if (!std::isfinite(loss)) {
      throw TrialError("diverged: the loss is not finite in epoch " + std::to_string(epoch));
    }
    if (loss < best_loss) {
      best_loss = loss;
      best_epoch = epoch;
      best.copy_(average.mean());
    }
    if (options.on_epoch) options.on_epoch(epoch, loss);
  }
  parameters.all().copy_(best);
  parameters.finish_training();
  return epoch;
}

}  // namespace mogat::train
