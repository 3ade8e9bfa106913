#include "model/model_file.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>

#include "core/archive.hpp"
#include "core/sealed_file.hpp"
#include "core/weighted_mean.hpp"

namespace mogat {
namespace {

// Version 1 ends before `disagreements`.
void migrate(std::string& contents, std::uint64_t /*from*/) { contents += to_bytes(Targets()); }

constexpr SealedFormat kFormat{"MoGATmdl", /*version=*/2, "model file", migrate};

void add_training(ModelFile& file, const Dataset& dataset, const std::vector<std::int32_t>& rows,
                  std::unordered_set<std::uint64_t>& known) {
  for (const auto row : rows) {
    if (!known.insert(dataset.connectivity[row]).second) continue;
    auto& added = file.training.emplace_back(dataset.smiles[row], dataset.connectivity[row]);
    for (const auto on : dataset.molecules[row].morgan) added.bits.push_back(on.bit);
  }
}

void add_residuals(ModelFile& file, const Dataset& dataset, const std::vector<std::int32_t>& rows,
                   const WeightedMean& predicted) {
  const auto measured = dataset.targets.select(rows);
  for (std::size_t i = 0; i < measured.values.size(); ++i) {
    file.residuals.values.push_back(measured.values[i] - predicted.mean().values.at(i));
    file.disagreements.values.push_back(predicted.variance().values[i]);
  }
  file.residual_rows.insert(file.residual_rows.end(), rows.begin(), rows.end());
}

void check(const ModelFile& file) {
  const auto targets = file.target_names.size();
  if (targets == 0 || file.units.size() != targets || file.residuals.columns != targets ||
      file.residuals.values.size() != file.residual_rows.size() * targets) {
    throw InputError("its targets do not fit together");
  }
  if (const auto& [columns, values] = file.disagreements;
      columns == 0 || !std::ranges::all_of(values, [](double value) { return value >= 0; }) ||
      (!values.empty() && (columns != targets || values.size() != file.residuals.values.size()))) {
    throw InputError("its residuals do not fit together");
  }
  for (std::size_t t = 0; t < targets; ++t) {
    double total = 0;
    for (const auto& member : file.members) {
      if (member.weights.size() != targets) throw InputError("a member lacks a weight");
      total += member.weights[t];
    }
    if (!std::isfinite(total) || total <= 0) throw InputError("no member has any weight");
  }
  for (const auto& [smiles, connectivity, bits] : file.training) {
    if (bits.empty() || bits.back() >= kMorganBits ||
        std::ranges::adjacent_find(bits, std::greater_equal()) != bits.end()) {
      throw InputError("a fingerprint is not valid");
    }
  }
  if (file.training.empty()) throw InputError("it names no training molecule");
}

}  // namespace

ModelFile assemble_model(const std::string& name, const Dataset& dataset, std::vector<Fit> fits) {
  ModelFile file{.name = name,
                 .dataset = dataset.name,
                 .digest = dataset.digest,
                 .target_names = dataset.target_names,
                 .units = dataset.units,
                 .residuals = {.columns = dataset.targets.columns},
                 .disagreements = {.columns = dataset.targets.columns}};
  std::map<int, WeightedMean> tested;
  for (auto& fit : fits) {
    if (fit.weights.empty()) fit.weights.assign(dataset.targets.columns, 1);
    tested[fit.split].add(fit.test_predicted, fit.weights);
    file.members.push_back(
        {fit.model, fit.config.assignments(), std::move(fit.state), fit.weights, fit.split});
  }
  std::unordered_set<std::uint64_t> known;
  for (const auto& [index, predicted] : tested) {
    const auto& split = dataset.splits.at(index);
    add_training(file, dataset, split.train, known);
    add_training(file, dataset, split.valid, known);
    add_residuals(file, dataset, split.test, predicted);
  }
  return file;
}

void write_model(const std::filesystem::path& path, const ModelFile& model) {
  write_file(path, kFormat.seal(to_bytes(model)));
}

ModelFile read_model(const std::filesystem::path& path) { return kFormat.read(path, parse_model); }

bool is_model_file(const std::filesystem::path& path) { return kFormat.matches(path); }

ModelFile parse_model(std::string_view contents) {
  auto file = from_bytes<ModelFile>(contents);
  check(file);
  return file;
}

}  // namespace mogat
