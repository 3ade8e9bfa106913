#include "cli/model_choice.hpp"

#include <format>
#include <iostream>

#include "cli/models.hpp"
#include "core/error.hpp"
#include "store/results.hpp"

namespace mogat::cli {
namespace {

const store::DatasetResult& choose(const store::Results& results,
                                   const std::filesystem::path& folder, const std::string& asked) {
  std::vector<std::string> names;
  for (const auto& dataset : results.datasets) {
    if (dataset.table.name == asked) return dataset;
    names.push_back(dataset.table.name);
  }
  if (!asked.empty()) throw unknown_name("dataset", asked, names);
  if (names.size() == 1) return results.datasets.front();
  throw InputError(folder.string() + " has models for " + join(names) +
                   ": choose one with --dataset");
}

}  // namespace

std::filesystem::path model_file_of(const std::filesystem::path& model, const std::string& dataset,
                                    Wanted wanted) {
  std::error_code ignored;
  if (!is_directory(model, ignored)) {
    if (!dataset.empty())
      throw InputError("--dataset goes with a sweep's folder, not a model file");
    return model;
  }
  const auto results = store::read_results(model);
  const auto& chosen = choose(results, model, dataset);
  if (auto blend = store::model_path(model, chosen.table.name, store::kBlend);
      wanted == Wanted::kBlend && exists(blend, ignored)) {
    std::cerr << "Using the blend" << (results.finished() ? "" : " of the last finished run")
              << ": " << blend.string() << '\n';
    return blend;
  }
  store::DatasetResult candidates{.models = chosen.models};
  if (wanted == Wanted::kExplainable) {
    std::erase_if(candidates.models, [](const auto& candidate) {
      const auto& spec = find_model(candidate.name);
      return !spec.network || spec.needs_descriptors;
    });
  }
  const auto* winner = store::validation_winner(candidates);
  const char* const kind = wanted == Wanted::kExplainable ? "graph network" : "model";
  if (winner == nullptr) {
    throw InputError(std::format("{} has no {} that was trained on every split of {}",
                                 model.string(), kind, chosen.table.name));
  }
  auto path = store::model_path(model, chosen.table.name, winner->name);
  if (!exists(path, ignored)) {
    throw InputError(path.string() + " is not there: resume the sweep, which writes it at its end");
  }
  std::cerr << "Using " << winner->name << ", the best " << kind << " on validation"
            << (results.finished() ? "" : " so far") << ": " << path.string() << '\n';
  return path;
}

}  // namespace mogat::cli
