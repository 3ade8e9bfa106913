#include <algorithm>
#include <format>
#include <iostream>
#include <nlohmann/json.hpp>
#include <ranges>

#include "chem/audit.hpp"
#include "chem/load.hpp"
#include "cli/commands.hpp"
#include "cli/data_options.hpp"
#include "cli/program.hpp"
#include "core/error.hpp"
#include "table/cells.hpp"

namespace mogat::cli {
namespace {

using Json = nlohmann::ordered_json;

// Each section is printed, cut short where it is long, and gathered whole for --json.
class Findings {
 public:
  Findings(const chem::Records& records, std::ostream& out)
      : records_(records), dataset_(records.dataset), out_(out) {}

  void add_rows() {
    std::vector<std::string> columns(records_.columns.size());
    std::ranges::transform(records_.columns, columns.begin(), table::cite);
    out_ << std::format("{}: {} data rows, {} usable\nColumns: {}\nMolecules: {}\n",
                        records_.source, records_.data_rows, dataset_.molecules.size(),
                        join(columns), table::cite(records_.smiles_column));
    json = {{"dataset", dataset_.name},
            {"digest", dataset_.digest},
            {"columns", records_.columns},
            {"smiles_column", records_.smiles_column},
            {"rows", records_.data_rows},
            {"usable", dataset_.molecules.size()},
            {"bad_rows", records_.bad_rows.size()},
            {"problems", Json::array()}};
    out_ << std::format("Rows left out: {} bad, {} without a value\n", records_.bad_rows.size(),
                        dataset_.left_out.size() - records_.bad_rows.size());
    for (const auto& [line, cause] : dataset_.left_out) {
      out_ << std::format("  {}:{}: {}\n", records_.source, line, cause);
      json["problems"].push_back({{"line", line}, {"cause", cause}});
    }
  }

  void add_targets() {
    json["targets"] = Json::array();
    if (dataset_.target_names.empty()) out_ << "Target: none, so it can only be predicted\n";
    for (std::size_t t = 0; t < dataset_.target_names.size(); ++t) {
      const auto [count, mean, deviation, minimum, median, maximum] =
          chem::spread_of(dataset_.targets.column(t));
      out_ << std::format(
          "Target {}: {} values from {:.4g} to {:.4g}, median {:.4g}, mean {:.4g} ± {:.4g}\n",
          table::cite(dataset_.target_names[t]), count, minimum, maximum, median, mean, deviation);
      // Most values lie in a sliver of the range, as those of a concentration do.
      if (minimum > 0 && mean > 3 * median) {
        out_ << "  A few large values will dominate the error: consider their logarithm\n";
      }
      json["targets"].push_back({{"name", dataset_.target_names[t]},
                                 {"unit", dataset_.units[t]},
                                 {"count", count},
                                 {"mean", mean},
                                 {"deviation", deviation},
                                 {"minimum", minimum},
                                 {"median", median},
                                 {"maximum", maximum}});
    }
  }

  void add_duplicates() {
    const auto duplicates = chem::find_duplicates(records_);
    const auto disagree = [](const chem::Duplicate& duplicate) {
      return std::ranges::any_of(duplicate.ranges, [](double range) { return range > 0; });
    };
    out_ << std::format("Duplicated structures: {}, of which {} with different values\n",
                        duplicates.size(), std::ranges::count_if(duplicates, disagree));
    auto& list = json["duplicates"] = Json::array();
    for (const auto& [molecules, ranges] : duplicates) {
      const auto& smiles = records_.canonical[molecules.front()];
      list.push_back({{"smiles", smiles}, {"lines", lines(molecules)}, {"ranges", ranges}});
      if (list.size() > kShown) continue;
      out_ << std::format("  {}{}", table::cite(smiles), on_lines(molecules));
      for (std::size_t t = 0; t < ranges.size(); ++t) {
        if (ranges[t] == 0) continue;
        out_ << std::format("; {} differs by {:.3g}", dataset_.target_names[t], ranges[t]);
      }
      out_ << '\n';
    }
    if (duplicates.size() > kShown) out_ << "  (--json lists them all)\n";
  }

  void add_structures() {
    const auto isomers = chem::find_stereoisomers(records_);
    out_ << "Groups of stereoisomers: " << isomers.size() << '\n';
    json["stereoisomers"] = Json::array();
    for (const auto& group : isomers) json["stereoisomers"].push_back(lines(group));
    const auto salts = chem::find_salts(records_);
    out_ << "Salts and mixtures, which are kept whole: " << salts.size() << on_lines(salts) << '\n';
    json["salts"] = lines(salts);
  }

  void add_splits(const std::vector<Split>& splits) {
    for (std::size_t k = 0; k < splits.size(); ++k) {
      const auto& [train, valid, test] = splits[k];
      const auto leaks = chem::find_leaks(dataset_, splits[k]);
      out_ << std::format("Split {}: {} train, {} valid, {} test; leaks: {}{}\n", k, train.size(),
                          valid.size(), test.size(), leaks.size(), on_lines(leaks));
      json["splits"].push_back({{"train", train.size()},
                                {"valid", valid.size()},
                                {"test", test.size()},
                                {"leaks", lines(leaks)}});
    }
  }

  Json json;

 private:
  static constexpr std::size_t kShown = 10;

  std::vector<std::int64_t> lines(const chem::Group& molecules) const {
    std::vector<std::int64_t> found;
    for (const auto i : molecules) found.push_back(records_.lines[i]);
    return found;
  }

  std::string on_lines(const chem::Group& molecules) const {
    std::vector<std::string> shown;
    for (const auto i : molecules | std::views::take(kShown)) {
      shown.push_back(std::to_string(records_.lines[i]));
    }
    if (molecules.size() > kShown) shown.emplace_back("...");
    if (shown.empty()) return "";
    return std::format(" (line{} {})", shown.size() == 1 ? "" : "s", join(shown));
  }

  const chem::Records& records_;
  const Dataset& dataset_;
  std::ostream& out_;
};

}  // namespace

int data_check(const Arguments& arguments) {
  DataOptions data;
  std::string file;
  std::uint64_t seed = 0;
  int threads = 1;
  Options options("mogat data check NAME|FILE [OPTIONS]",
                  "Shows what is read from a table, and what is wrong with it. Given a split, it "
                  "also\nlooks for leaks: held-out molecules that training sees.");
  options.positional("NAME|FILE", file);
  data.add_reading(options, "5, or 25 for kfold");
  options.value("seed", seed, "N", "the seed of the splits (default 0)")
      .threads(threads)
      .parse(arguments);

  data.datasets = {file};
  const auto request = data.request(seed);
  chem::check_request(request);
  const auto records = chem::read_records(
      request,
      {.scaffolds = request.split == "scaffold", .target_optional = true, .threads = threads});

  Findings findings(records, options.json() ? std::cerr : std::cout);
  findings.add_rows();
  chem::check_targets(records);
  findings.add_targets();
  findings.add_duplicates();
  findings.add_structures();
  if (options.given("split") || options.given("split-file") || options.given("splits")) {
    findings.add_splits(chem::make_splits(records, request));
  }
  if (options.json()) print_json(findings.json);
  return kDone;
}

}  // namespace mogat::cli
