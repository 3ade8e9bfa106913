#include "cli/sweep/study.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

#include "core/error.hpp"
#include "sweep/plan.hpp"

namespace mogat::cli {
namespace {

using store::ModelSpace;

double number(const Value& value) {
  const auto* whole = std::get_if<std::int64_t>(&value);
  return whole != nullptr ? static_cast<double>(*whole) : std::get<double>(value);
}

// VALUE, LOW:HIGH, LOW:HIGH:log or LOW:HIGH:linear
void assign(Hyperparameter& parameter, const std::string& text) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(text, ':')) parts.emplace_back(part.begin(), part.end());
  if (parts.size() < 2 || !parameter.choices.empty()) {
    parameter.standard = parameter.parse(text);
    parameter.search.reset();
    return;
  }
  const auto low = parameter.parse(parts[0]);
  const auto high = parameter.parse(parts[1]);
  const bool scaled = parts.size() == 3 && (parts[2] == "log" || parts[2] == "linear");
  if ((parts.size() > 2 && !scaled) || low >= high) {
    throw InputError("a range is LOW:HIGH with LOW below HIGH, and may end in :log or :linear");
  }
  const bool log = scaled ? parts[2] == "log" : parameter.search && parameter.search->log;
  if (log && number(low) <= 0) {
    throw InputError("a range on a log scale must start above 0; end it in :linear");
  }
  parameter.search = Range{number(low), number(high), log};
  // Trial 0 can be chosen like any other, so it too stays in the range.
  parameter.standard = std::clamp(parameter.standard, low, high);
}

void apply_setting(const std::string& setting, std::vector<ModelSpace>& models) {
  const auto equals = setting.find('=');
  if (equals == std::string::npos) throw InputError("it is not of the form KEY=VALUE");
  const auto name = setting.substr(0, equals);
  const auto dot = name.find('.');
  const bool scoped = dot != std::string::npos;
  const auto key = scoped ? name.substr(dot + 1) : name;

  std::vector<std::string> names;
  std::set<std::string> keys;
  for (auto& model : models) {
    names.push_back(model.name);
    if (scoped && model.name != name.substr(0, dot)) continue;
    for (auto& parameter : model.space.hyperparameters) {
      keys.insert(parameter.key);
      if (parameter.key == key) assign(parameter, setting.substr(equals + 1));
    }
  }
  if (scoped && !std::ranges::contains(names, name.substr(0, dot))) {
    throw unknown_name("model of this study", name.substr(0, dot), names);
  }
  if (keys.empty()) throw InputError("there is no hyperparameter to set");
  if (!keys.contains(key)) throw unknown_name("hyperparameter", key, {keys.begin(), keys.end()});
}

}  // namespace

const ModelSpec& Engine::model(const std::string& name) const {
  const auto found = std::ranges::find(models, name, &ModelSpec::name);
  if (found != models.end()) return *found;
  std::vector<std::string> names;
  names.reserve(models.size());
  for (const auto& spec : models) names.push_back(spec.name);
  throw unknown_name("model", name, names);
}

store::Study make_study(const SweepOptions& options, const Engine& engine) {
  auto study = options.study;
  const auto add = [&](const ModelSpec& spec) {
    if (std::ranges::contains(study.models, spec.name, &ModelSpace::name)) return;
    study.models.push_back({spec.name, spec.space, spec.network});
  };
  if (options.models.empty()) throw InputError("--models needs a name, or all");
  for (const auto& name : options.models) {
    if (name == "all") {
      std::ranges::for_each(engine.models, add);
    } else {
      add(engine.model(name));
    }
  }
  add(engine.model("mean"));

  for (const auto& setting : options.settings) {
    try {
      apply_setting(setting, study.models);
    } catch (const InputError& error) {
      throw InputError(std::format("cannot set {}: {}", setting, error.what()));
    }
  }
  if (const auto& pair = study.comparison; pair != store::Study().comparison) {
    if (pair.size() != 2 || pair[0] == pair[1]) throw InputError("--compare needs two models");
    for (const auto& name : pair) engine.model(name);
  }
  if (study.pruner == "halving") study.rungs = sweep::halving_rungs(study.epochs);
  return study;
}

void resolve_auto_precision(store::Study& study, const store::Study& earlier,
                            const Engine& engine) {
  for (auto& model : study.models) {
    auto& parameters = model.space.hyperparameters;
    const auto precision = std::ranges::find(parameters, "precision", &Hyperparameter::key);
    if (precision == parameters.end() || precision->standard != Value("auto")) continue;
    const auto before = std::ranges::find(earlier.models, model.name, &ModelSpace::name);
    precision->standard = before != earlier.models.end() && before->space.contains("precision")
                              ? before->space.at("precision").standard
                              : Value(engine.best_precision());
  }
}

store::Table without_features(const Dataset& dataset) {
  store::Table table{.name = dataset.name,
                     .digest = dataset.digest,
                     .split_kind = dataset.split_kind,
                     .target_names = dataset.target_names,
                     .units = dataset.units,
                     .smiles = dataset.smiles,
                     .names = dataset.names,
                     .rows = dataset.rows,
                     .measured = dataset.targets};
  for (const auto& [line, cause] : dataset.left_out) {
    table.left_out_lines.push_back(line);
    table.left_out_causes.push_back(cause);
  }
  for (const auto& [train, valid, test] : dataset.splits) {
    table.splits.push_back({train, valid, test});
  }
  return table;
}

}  // namespace mogat::cli
