#include "cli/sweep/kept_models.hpp"

#include <algorithm>
#include <format>
#include <iostream>

#include "model/model_file.hpp"
#include "store/journal.hpp"

namespace mogat::cli {
namespace {

// The first studies kept only the weights of each search's best fit.
bool has_all_weights(const store::ModelResult& ensemble, const std::filesystem::path& folder) {
  return std::ranges::all_of(ensemble.splits, [&](const auto& split) {
    return std::ranges::all_of(
        split.members, [&](const auto& fit) { return store::has_weights(folder, fit.job); });
  });
}

}  // namespace

void keep_models(const Dataset& dataset, const store::DatasetResult& results,
                 const store::History& history, const std::filesystem::path& folder) {
  const auto fit_of = [&](const store::Member& member) {
    const auto& [job, predictions] = history.ended.at(member.job);
    return Fit{.model = job.key.search.model,
               .config = job.config,
               .split = job.key.search.split,
               .state = store::read_weights(folder, job.key),
               .test_predicted = store::read_predictions(folder, predictions).test,
               .weights = member.weights};
  };
  const auto keep = [&](const store::ModelResult& model) {
    std::vector<Fit> fits;
    for (const auto& split : model.splits) {
      for (const auto& member : split.members) fits.push_back(fit_of(member));
      if (split.chosen && split.members.empty()) fits.push_back(fit_of({split.chosen->job.key}));
    }
    if (fits.empty()) return;
    const auto path = store::model_path(folder, dataset.name, model.name);
    std::error_code ignored;  // writing the file then says what is wrong
    std::filesystem::create_directories(path.parent_path(), ignored);
    write_model(path, assemble_model(model.name, dataset, std::move(fits)));
  };
  for (const auto& model : results.models) keep(model);
  for (const auto& model : results.combined) {
    if (model.name == store::kBlend || has_all_weights(model, folder)) {
      keep(model);
    } else {
      std::cerr << std::format("{} of {} has no model file: the study lacks some of its weights\n",
                               model.name, dataset.name);
    }
  }
}

}  // namespace mogat::cli
