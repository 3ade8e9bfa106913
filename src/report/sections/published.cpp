#include <array>
#include <cmath>
#include <format>

#include "report/sections/sections.hpp"

namespace mogat::report {
namespace {

constexpr std::array<std::string_view, 3> kDatasets = {"esol", "freesolv", "lipophilicity"};
constexpr double kNone = store::kAbsent;

constexpr std::string_view kLee = "Lee et al. 2023, Sci. Rep. 13:957; 5 splits";
constexpr std::string_view kKgcnn = "KGCNN's benchmark; 5 folds";
constexpr std::string_view kJiang = "Jiang et al. 2021, J. Cheminform. 13:12; 50 splits";
constexpr std::string_view kYang = "Yang et al. 2019, J. Chem. Inf. Model. 59:3370; tuned";

struct Published {
  std::string_view source;
  std::string_view model;
  std::array<double, kDatasets.size()> rmse;
};

// NOLINTBEGIN(modernize-use-std-numbers): 0.577 is not Euler's constant
constexpr auto kPublished = std::to_array<Published>({
    {kLee, "mogat", {0.478, kNone, kNone}},
    {kKgcnn, "mogat", {0.653, 1.091, kNone}},
    {kKgcnn, "attentivefp", {0.608, 1.017, 0.619}},
    {kJiang, "attentivefp", {0.587, 1.091, 0.553}},
    {kJiang, "svm", {0.569, 0.852, 0.577}},
    {kJiang, "gcn", {0.708, 1.149, 0.664}},
    {kJiang, "mpnn", {0.700, 1.327, kNone}},
    {kYang, "dmpnn", {0.555, 1.075, 0.555}},
});
// NOLINTEND(modernize-use-std-numbers)

}  // namespace

Table published_table(const Standings& standings) {
  Table table{standings.file_name("published"),
              std::format("Published test RMSE on {}, beside this run's over {}. Each source drew "
                          "random splits of its own, so the figures give context and no test.",
                          standings.title(), standings.splits_phrase()),
              {model_column(),
               {"Source", {"source"}, Align::kLeft},
               {"Published", {"published_rmse"}},
               {"This run", {"rmse", "rmse_sd"}}}};
  for (std::size_t d = 0; d < kDatasets.size(); ++d) {
    if (!standings.is_built_in(kDatasets[d])) continue;
    for (const auto& [source, model, rmse] : kPublished) {
      if (std::isnan(rmse[d])) continue;
      const auto* entry = standings.find(model);
      const auto ours = entry != nullptr ? standings.scores(*entry) : std::vector<double>();
      table.rows.push_back({model_cell(model),
                            {std::string(source)},
                            Digits().cell(rmse[d]),
                            Digits().cell(summarise(ours))});
    }
  }
  return table;
}

}  // namespace mogat::report
