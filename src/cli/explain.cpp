#include <algorithm>
#include <format>
#include <iostream>
#include <nlohmann/json.hpp>

#include "chem/features.hpp"
#include "cli/columns.hpp"
#include "cli/commands.hpp"
#include "cli/model_choice.hpp"
#include "cli/models.hpp"
#include "cli/output.hpp"
#include "cli/program.hpp"
#include "core/error.hpp"
#include "core/file.hpp"
#include "core/parallel.hpp"
#include "model/predictor.hpp"
#include "report/explanation.hpp"
#include "report/text.hpp"
#include "table/cells.hpp"

namespace mogat::cli {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

struct Request {
  std::vector<std::string> models = {""};
  std::vector<std::string> smiles;
  std::string dataset;
  std::optional<std::string> target;
  std::optional<std::string> out;
  bool compare = false;
  int threads = 1;

  // Under --compare, a second model may stand anywhere among the molecules.
  void find_second_model() {
    const auto is_model = [](const std::string& word) {
      std::error_code ignored;
      return !chem::is_smiles(word) && (word.ends_with(".mogat") || fs::exists(word, ignored));
    };
    std::ranges::copy_if(smiles, std::back_inserter(models), is_model);
    std::erase_if(smiles, is_model);
    if (!compare && models.size() > 1) {
      throw InputError(models[1] +
                       " is a file, not a SMILES: to set two models side by side, add --compare");
    }
    const bool two_molecules = models.size() == 1 && smiles.size() % 2 == 0;
    if (compare && !two_molecules && (models.size() != 2 || smiles.empty())) {
      throw InputError(
          "--compare takes one model and pairs of molecules, or two models and any molecules");
    }
  }
};

// A model, and the one of its targets that is explained.
struct Source {
  Predictor predictor;
  int target = 0;
  std::string label;

  Source(const std::string& path, const Request& request)
      : predictor(Predictor::open(model_file_of(path, fs::is_directory(path) ? request.dataset : "",
                                                Wanted::kExplainable),
                                  find_model)),
        label(report::model_label(predictor.file().name)) {
    const auto& names = predictor.file().target_names;
    if (const auto& wanted = request.target) {
      target = static_cast<int>(std::ranges::find(names, *wanted) - names.begin());
      if (target == std::ssize(names)) throw unknown_name("target", *wanted, names);
    } else if (names.size() > 1) {
      throw InputError(
          std::format("{} predicts {}: choose one with --target", path, report::listed(names)));
    }
  }

  const std::string& target_name() const { return predictor.file().target_names[target]; }
  const std::string& unit() const { return predictor.file().units[target]; }
};

struct Item {
  const Source* source;
  std::string smiles;
  chem::Structure structure;
  Explanation explanation;
  bool seen = false;

  void explain() {
    const auto& predictor = source->predictor;
    const auto found = predictor.explain(chem::featurise(structure, predictor.needs_descriptors()),
                                         source->target);
    if (!found) {
      throw InputError(std::format(
          "{} does not predict from atoms alone, so it cannot be explained: use a graph network",
          predictor.file().name));
    }
    explanation = *found;
    seen = predictor.training().contains(chem::connectivity_key(structure));
  }

  std::string training_note() const { return seen ? "seen in training" : "not seen in training"; }
};

draw::Format format_of(const fs::path& path) {
  const auto extension = table::lower(path.extension().string());
  if (extension == ".svg") return draw::Format::kSvg;
  if (extension == ".png") return draw::Format::kPng;
  if (extension == ".pdf") return draw::Format::kPdf;
  throw InputError("--out " + path.string() + " must end in .svg, .png or .pdf");
}

draw::Picture picture_of(const std::vector<Item>& items, const Request& request) {
  draw::Picture picture{.columns = request.compare || items.size() == 4 ? 2 : 3,
                        .pairs = request.compare};
  picture.unit = items.front().source->unit();
  for (const auto& item : items) {
    if (item.source->unit() != picture.unit) picture.unit.clear();
    auto& panel = picture.panels.emplace_back(
        report::explained_panel(item.structure, item.smiles, item.explanation));
    if (request.models.size() > 1)
      std::swap(panel.heading, panel.lines.emplace_back(item.source->label));
    panel.lines.push_back(request.models.size() > 1
                              ? item.training_note()
                              : item.source->label + ", " + item.training_note());
  }
  return picture;
}

Json item_json(const Item& item) {
  const auto& explanation = item.explanation;
  const auto or_null = [](const std::vector<double>& values) {
    return values.empty() ? Json() : Json(values);
  };
  return {{"smiles", item.smiles},
          {"model", item.source->predictor.file().name},
          {"target", item.source->target_name()},
          {"predicted", explanation.predicted},
          {"baseline", explanation.baseline},
          {"seen_in_training", item.seen},
          {"atoms", draw::atom_labels(item.structure)},
          {"attention", or_null(explanation.attention)},
          {"contributions", explanation.contributions},
          {"order_weights", or_null(explanation.order_weights)}};
}

void print(const Item& item) {
  const auto& [predicted, baseline, contributions, attention, order_weights] = item.explanation;
  const double size = std::max(std::abs(predicted), std::abs(baseline));
  const auto digits = size > 0.1 && size < 100 ? report::Digits(3) : report::Digits::for_size(size);
  std::cout << std::format("{}\n  {} predicts {} = {} (baseline {}; {})\n", item.smiles,
                           item.source->label,
                           report::with_unit(item.source->target_name(), item.source->unit()),
                           digits(predicted), digits(baseline), item.training_note());
  std::vector<std::string> weights;
  std::ranges::transform(order_weights, std::back_inserter(weights), report::Digits(3));
  if (!weights.empty()) std::cout << "  order weights: " << join(weights) << '\n';
  std::vector<std::vector<std::string>> rows = {{"atom", "", "contribution"}};
  if (!attention.empty()) rows[0].emplace_back("attention");
  for (std::size_t atom = 0; const auto& label : draw::atom_labels(item.structure)) {
    auto contribution = digits(contributions[atom]);
    if (!contribution.starts_with("−")) contribution.insert(0, "+");
    rows.push_back({std::to_string(atom), label, contribution});
    if (!attention.empty()) rows.back().push_back(report::Digits(3)(attention[atom]));
    ++atom;
  }
  std::cout << align_columns(rows) << '\n';
}

void print_meanings(const std::vector<Item>& items) {
  const auto any = [&](std::vector<double> Explanation::* scores) {
    return std::ranges::any_of(items,
                               [&](const Item& i) { return !(i.explanation.*scores).empty(); });
  };
  std::cout << report::kContributionMeaning << '\n';
  if (any(&Explanation::attention)) std::cout << report::kAttentionMeaning << '\n';
  if (any(&Explanation::order_weights)) std::cout << report::kOrderMeaning << '\n';
}

}  // namespace

int explain(const Arguments& arguments) {
  Request request;
  Options options(
      "mogat explain MODEL SMILES... [OPTIONS]",
      "Shows what each atom means to a network's prediction. MODEL is a model file, or\n"
      "a sweep's folder, which stands for its best graph network on validation.");
  options.positional("MODEL", request.models[0])
      .positional("SMILES", request.smiles)
      .value("out", request.out, "FILE", "draw the molecules, as .svg, .png or .pdf")
      .flag("compare", request.compare,
            "set two molecules side by side, or two models: name the second among the SMILES")
      .value("target", request.target, "COLUMN", "the property, for a model that has several")
      .value("dataset", request.dataset, "NAME", "for a sweep of several datasets, the one to use")
      .threads(request.threads)
      .parse(arguments);
  request.find_second_model();

  std::vector<Source> sources;
  sources.reserve(request.models.size());
  for (const auto& path : request.models) sources.emplace_back(path, request);
  if (sources.size() == 2 && sources[0].label == sources[1].label) {
    for (const int i : {0, 1}) sources[i].label = request.models[i];
  }
  std::vector<Item> items;
  for (const auto& smiles : request.smiles) {
    const auto structure = chem::parse_smiles(smiles);
    for (const auto& source : sources) items.push_back({&source, smiles, structure});
  }
  if (request.out) {
    if (items.size() > draw::kMostPanels) {
      throw InputError(
          std::format("--out draws at most {} molecules, not {}", draw::kMostPanels, items.size()));
    }
    format_of(*request.out);
    prepare_output(*request.out, "picture", [](const fs::path&) { return true; });
  }

  parallel_for(items.size(), request.threads, [&](std::size_t i) { items[i].explain(); });
  if (request.out)
    write_file(*request.out, render(picture_of(items, request), format_of(*request.out)));
  if (options.json()) {
    auto molecules = Json::array();
    for (const auto& item : items) molecules.push_back(item_json(item));
    print_json({{"molecules", molecules}});
    return kDone;
  }
  for (const auto& item : items) print(item);
  print_meanings(items);
  if (request.out) std::cout << "The picture is " << *request.out << '\n';
  return kDone;
}

}  // namespace mogat::cli
