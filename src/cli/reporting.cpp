#include "cli/reporting.hpp"

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "report/report.hpp"

namespace mogat::cli {

report::Document publish_report(const store::Results& results, const std::filesystem::path& folder,
                                const FindModel& find_model, int threads) {
  const auto explain = [&](const std::string& dataset, const std::string& model,
                           const Molecules& molecules) {
    const auto path = store::model_path(folder, dataset, model);
    if (!exists(path)) throw InputError("its file is not in the study's folder");
    const auto predictor = Predictor::open(path, find_model);
    std::vector<Explanation> explanations(molecules.size());
    parallel_for(molecules.size(), threads, [&](std::size_t i) {
      const auto explanation = predictor.explain(*molecules[i], 0);
      if (!explanation) throw InputError("it does not predict from atoms alone");
      explanations[i] = *explanation;
    });
    return explanations;
  };
  auto document = report::compose(results, explain, threads);
  report::write(document, folder);
  return document;
}

}  // namespace mogat::cli
