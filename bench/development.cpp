// Scores one setting of a model without any test row, for choosing defaults:
//   development CACHE MODEL EPOCHS [KEY=VALUE]...
// The best epoch flatters the rows that chose it, and a noisy method most. So on each split of the
// cache an eighth of the training rows stop the fit, and the validation rows only score it.
#include <iostream>

#include "cli/models.hpp"
#include "core/metrics.hpp"
#include "core/random.hpp"
#include "graph/cache.hpp"
#include "model/trial.hpp"

namespace mogat {
namespace {

void run(const std::vector<std::string>& words) {
  if (words.size() < 3) {
    throw std::invalid_argument("usage: development CACHE MODEL EPOCHS [KEY=VALUE]...");
  }
  const auto dataset = read_dataset_cache(words[0]);
  const auto& spec = cli::find_model(words[1]);
  const auto config = spec.space.configure({words.begin() + 3, words.end()});
  for (std::uint64_t k = 0; k < dataset.splits.size(); ++k) {
    auto rows = dataset.splits[k].train;
    Random(k).shuffle(rows);
    const auto cut = rows.begin() + std::ssize(rows) / 8;
    const Split split{{cut, rows.end()}, {rows.begin(), cut}, dataset.splits[k].valid};
    const auto trial =
        run_trial(spec, config, dataset, split, {.seed = k, .epochs = std::stoi(words[2])});
    const auto measured = dataset.targets.select(split.test).column(0);
    std::cout << dataset.name << ' ' << spec.name << " split " << k << " epochs " << trial.epochs
              << " rmse " << score(measured, trial.test_predicted.column(0)).rmse << '\n'
              << std::flush;
  }
}

}  // namespace
}  // namespace mogat

int main(int argc, char** argv) {
  try {
    mogat::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
