#include <algorithm>
#include <format>

#include "report/sections/sections.hpp"

namespace mogat::report {
namespace {

// A mean over the entry's splits, of a sum over each split's members.
double mean_total(const Entry& entry, const std::function<double(const store::Member&)>& figure) {
  double total = 0;
  for (const int split : entry.splits) {
    for (const auto& member : entry.model->splits[split].members) total += figure(member);
  }
  return total / static_cast<double>(entry.splits.size());
}

// The single model that a combination has to beat.
const Entry* rival_of(const Standings& standings, const Entry& combined) {
  const auto compared = standings.compared();
  const auto own = std::ranges::find_if(
      compared, [&](const Entry& e) { return store::ensemble_name(e.name()) == combined.name(); });
  if (own != compared.end()) return &*own;
  return combined.name() == store::kBlend ? &compared.front() : nullptr;
}

}  // namespace

Table ensemble_table(const Standings& standings) {
  Table table{standings.file_name("ensembles"),
              std::format("What combining fits gains on {}, in test RMSE: an ensemble over its "
                          "model's chosen trial, and the blend over the leading model. Members "
                          "and weights were chosen on each split's validation rows.{}",
                          standings.title(),
                          standings.approximate() ? " The intervals are approximate." : ""),
              {model_column(),
               {"RMSE", {"rmse"}},
               {"Against", {"against"}, Align::kLeft},
               {"Gain", {"gain"}},
               {"95% interval", {"low", "high"}},
               {"Fits a split", {"fits"}},
               {"Nominal FLOPs", {"flops"}}}};
  const auto& digits = standings.digits;
  for (const auto& entry : standings.combined) {
    const auto* rival = rival_of(standings, entry);
    if (rival == nullptr) continue;
    const auto rmse = standings.scores(entry);
    const auto gain = standings.gain(standings.scores(*rival), rmse);
    const auto flops = entry.each([](const auto& tested) { return tested.job.outcome.flops; });
    table.rows.push_back({model_cell(entry.name()), digits.cell(summarise(rmse).mean),
                          model_cell(rival->name()), digits.cell(gain.difference.mean),
                          digits.cell(gain.interval()),
                          Digits(1).cell(mean_total(entry, [](const auto&) { return 1; })),
                          amount_cell(summarise(flops).mean)});
  }
  return table;
}

Table blend_table(const Standings& standings) {
  Table table{standings.file_name("blend"),
              std::format("Each model's weight in the blend on {}, as a mean over the splits.",
                          standings.title()),
              {model_column(), {"Weight", {"weight"}}}};
  table.folded = true;
  const auto* blend = standings.blend();
  if (blend == nullptr) return table;
  for (const auto& entry : standings.entries) {
    const double weight = mean_total(*blend, [&](const store::Member& member) {
      return member.job.search.model == entry.name() ? member.weights.at(standings.target) : 0;
    });
    table.rows.push_back({model_cell(entry.name()), Digits(2).cell(weight)});
  }
  return table;
}

}  // namespace mogat::report
