#include "train/network_spec.hpp"

#include <cmath>

#include "core/arithmetic.hpp"

namespace mogat {

Hyperparameter layers(int standard, Range search) { return {"layers", standard, {1, 12}, search}; }

Hyperparameter readout_steps(int standard, Range search) {
  return {"readout_steps", standard, {1, 12}, search};
}

Hyperparameter width(int standard, Range search, int most) {
  return {"width", standard, {1, static_cast<double>(most)}, search};
}

Space network_space(std::vector<Hyperparameter> own, TrainingDefaults defaults) {
  std::vector<std::string> precisions = {"auto"};
  for (const auto name : kPrecisionNames) precisions.emplace_back(name);
  own.insert(own.end(),
             {{"dropout", defaults.dropout, {0, 0.95}, Range{0, 0.5}},
              {"learning_rate", defaults.learning_rate, {1e-8, 1e6}, Range{3e-4, 1e-2, true}},
              {"weight_decay", 1e-5, {0, 1}, Range{1e-6, 1e-2, true}},
              {"batch_size", defaults.batch_size, {2, 4096}},
              {"averaging", 0.1, {0, 0.5}},
              {"patience", 30, {0, 100'000}},
              {.key = "precision", .standard = "auto", .choices = precisions}});
  return {std::move(own)};
}

Space attentive_space(const std::string& reset) {
  return network_space({layers(2, {2, 6}),
                        readout_steps(2, {1, 5}),
                        width(200, {30, 300}),
                        {.key = "reset", .standard = reset, .choices = {"before", "after"}}},
                       {.dropout = 0.2, .learning_rate = std::pow(10, -2.5), .batch_size = 200});
}

}  // namespace mogat
