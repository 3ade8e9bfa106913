#include "chem/load.hpp"

#include <algorithm>
#include <format>

#include "chem/split_file.hpp"
#include "core/error.hpp"
#include "graph/cache.hpp"
#include "graph/splits.hpp"
#include "table/cells.hpp"

namespace mogat::chem {
namespace {

void refuse_bad_rows(const Records& records) {
  constexpr std::size_t kShown = 20;
  const auto count = records.bad_rows.size();
  if (count == 0) return;
  auto message =
      std::format("{} has {} bad row{}:\n", records.source, count, count == 1 ? "" : "s");
  for (std::size_t i = 0; i < std::min(count, kShown); ++i) {
    message += std::format("{}:{}: {}\n", records.source, records.bad_rows[i].line,
                           records.bad_rows[i].cause);
  }
  if (count > kShown) message += "(`mogat data check` lists the rest)\n";
  throw InputError(message + "Mend them, or leave them out with --skip-bad-rows");
}

std::string split_kind(const DataRequest& request) { return request.split.value_or("random"); }

void check_parts(const Dataset& dataset) {
  for (std::size_t k = 0; k < dataset.splits.size(); ++k) {
    const auto& [train, valid, test] = dataset.splits[k];
    if (train.empty() || valid.empty() || test.empty()) {
      throw InputError(
          std::format("split {} of {} has {} train, {} valid and {} test rows: each part needs one",
                      k, dataset.name, train.size(), valid.size(), test.size()));
    }
    const auto targets = dataset.targets.select(train);
    for (std::size_t t = 0; t < targets.columns; ++t) {
      if (!without_gaps(targets.column(t)).empty()) continue;
      throw InputError(std::format("split {} of {} has no training value of {}", k, dataset.name,
                                   table::cite(dataset.target_names[t])));
    }
  }
}

Dataset load_cache(const DataRequest& request, bool descriptors) {
  auto dataset = read_dataset_cache(request.dataset);
  const auto refuse = [&](const std::string& cause) {
    return InputError(request.dataset + " is a dataset cache " + cause + ": write it again");
  };
  if (!request.smiles.empty() || !request.split_file.empty() ||
      (request.split && request.split != dataset.split_kind) ||
      (!request.targets.empty() && request.targets != dataset.target_names)) {
    throw refuse("whose columns and splits are fixed");
  }
  if (request.splits > std::ssize(dataset.splits)) {
    throw refuse(std::format("of only {} splits", dataset.splits.size()));
  }
  if (descriptors && dataset.molecules.front().descriptors.empty()) {
    throw refuse("without descriptors");
  }
  dataset.name = dataset_name(request.dataset);
  dataset.splits.resize(request.splits.value_or(dataset.splits.size()));
  return dataset;
}

}  // namespace

void check_targets(const Records& records) {
  const auto& dataset = records.dataset;
  for (std::size_t t = 0; t < dataset.targets.columns; ++t) {
    const auto values = without_gaps(dataset.targets.column(t));
    const auto name = table::cite(dataset.target_names[t]);
    if (values.empty()) {
      throw InputError(std::format("{}: no usable row has a value of {}", records.source, name));
    }
    if (std::ranges::min(values) == std::ranges::max(values)) {
      throw InputError(std::format("{}: the target {} does not vary: it is always {}",
                                   records.source, name, values.front()));
    }
  }
}

std::vector<Split> make_splits(const Records& records, const DataRequest& request) {
  if (!request.split_file.empty())
    return read_split_file(records, request.split_file, request.splits);
  const bool kfold = request.split == "kfold";
  const auto& groups =
      request.split == "scaffold" ? records.scaffolds : records.dataset.connectivity;
  std::vector<Split> splits(request.splits.value_or(kfold ? 5 * kFolds : 5));
  for (int k = 0; k < std::ssize(splits); ++k) {
    try {
      splits[k] =
          kfold ? fold_split(groups, request.seed, k) : holdout_split(groups, request.seed, k);
    } catch (const InputError& error) {
      throw InputError(std::format("{} has too few distinct {} for a {} split: {}", records.source,
                                   request.split == "scaffold" ? "scaffolds" : "molecules",
                                   split_kind(request), error.what()));
    }
  }
  return splits;
}

void check_request(const DataRequest& request) {
  check_choice("split", split_kind(request), {"random", "scaffold", "kfold"});
  if (request.splits && (*request.splits < 1 || *request.splits > kMaxSplits)) {
    throw InputError(std::format("--splits must be from 1 to {}", kMaxSplits));
  }
}

Dataset load_dataset(const DataRequest& request, bool descriptors, int threads) {
  check_request(request);
  if (is_dataset_cache(request.dataset)) return load_cache(request, descriptors);

  auto records = read_records(
      request,
      {.descriptors = descriptors, .scaffolds = request.split == "scaffold", .threads = threads});
  if (!request.skip_bad_rows) refuse_bad_rows(records);
  check_targets(records);
  records.dataset.splits = make_splits(records, request);
  records.dataset.split_kind = request.split_file.empty() ? split_kind(request) : "file";
  check_parts(records.dataset);
  return std::move(records.dataset);
}

}  // namespace mogat::chem
