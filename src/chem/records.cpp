#include "chem/records.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>

#include "chem/features.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "table/cells.hpp"
#include "table/layout.hpp"

namespace mogat::chem {
namespace {

struct Record {
  std::string problem;
  Molecule molecule;
  std::string canonical;
  std::uint64_t connectivity = 0;
  std::uint64_t scaffold = 0;
  std::vector<double> values;
};

class RecordReader {
 public:
  RecordReader(const table::Table& table, const DataRequest& request, const Extras& extras)
      : molecules(table::molecule_column(table, request.smiles, is_smiles)),
        targets(extras.target_optional && request.targets.empty() &&
                        table::numeric_columns(table, molecules).empty()
                    ? std::vector<std::size_t>()
                    : table::target_columns(table, request.targets, molecules)),
        table_(table),
        extras_(extras),
        styles_(targets.size()) {
    for (const auto& row : table.rows()) {
      if (!row.problem.empty()) continue;
      for (std::size_t t = 0; t < targets.size(); ++t) styles_[t].observe(row.cells[targets[t]]);
    }
  }

  Record read(const table::Row& row) const {
    if (!row.problem.empty()) return {.problem = row.problem};
    try {
      const auto structure = parse_smiles(row.cells[molecules]);
      return {.molecule = featurise(structure, extras_.descriptors),
              .canonical = canonical_smiles(structure),
              .connectivity = connectivity_key(structure),
              .scaffold = extras_.scaffolds ? scaffold_key(structure) : 0,
              .values = values(row)};
    } catch (const InputError& error) {
      return {.problem = error.what()};
    }
  }

  const std::size_t molecules;
  const std::vector<std::size_t> targets;

 private:
  std::vector<double> values(const table::Row& row) const {
    std::vector<double> result;
    for (std::size_t t = 0; t < targets.size(); ++t) {
      try {
        result.push_back(styles_[t].parse(row.cells[targets[t]]));
      } catch (const InputError& error) {
        throw InputError(table_.columns()[targets[t]] + " " + error.what());
      }
    }
    return result;
  }

  const table::Table& table_;
  Extras extras_;
  std::vector<table::NumberStyle> styles_;
};

std::string digest(const Records& records) {
  std::uint64_t hash = 0;
  for (const auto& smiles : records.canonical) hash = derive_seed(hash, smiles);
  for (const double value : records.dataset.targets.values) {
    hash = derive_seed(hash, std::bit_cast<std::uint64_t>(value + 0.0));  // -0 becomes 0
  }
  return std::format("{:016x}", hash);
}

}  // namespace

Records read_records(const DataRequest& asked, const Extras& extras) {
  auto request = asked;
  const auto* built_in = find_built_in(request.dataset);
  if (built_in && request.targets.empty()) request.targets = {std::string(built_in->target)};
  auto table = open_molecule_table(request.dataset, extras.threads);
  table.read_all();
  if (table.rows().empty()) throw InputError(table.name() + " has no data rows");
  const RecordReader reader(table, request, extras);
  const auto names = table::name_column(table, reader.molecules);

  Records records{.dataset = {.name = dataset_name(request.dataset)},
                  .source = table.name(),
                  .smiles_column = table.columns()[reader.molecules],
                  .data_rows = std::ssize(table.rows())};
  auto& dataset = records.dataset;
  records.columns = table.columns();
  dataset.targets.columns = reader.targets.size();
  for (const auto column : reader.targets) {
    const auto& name = dataset.target_names.emplace_back(table.columns()[column]);
    dataset.units.emplace_back(built_in && built_in->target == name ? built_in->unit : "");
  }

  std::vector<Record> all(table.rows().size());
  parallel_for(all.size(), extras.threads,
               [&](std::size_t i) { all[i] = reader.read(table.rows()[i]); });
  for (std::size_t i = 0; i < all.size(); ++i) {
    auto& record = all[i];
    const auto& row = table.rows()[i];
    if (!record.problem.empty()) {
      records.bad_rows.push_back(dataset.left_out.emplace_back(row.line, record.problem));
    } else if (!record.values.empty() &&
               std::ranges::all_of(record.values, [](double value) { return std::isnan(value); })) {
      dataset.left_out.emplace_back(row.line, "the target is empty");
    } else {
      dataset.molecules.push_back(std::move(record.molecule));
      dataset.smiles.push_back(row.cells[reader.molecules]);
      dataset.names.push_back(names ? row.cells[*names] : "");
      dataset.rows.push_back(static_cast<std::int64_t>(i));
      dataset.connectivity.push_back(record.connectivity);
      std::ranges::copy(record.values, std::back_inserter(dataset.targets.values));
      records.lines.push_back(row.line);
      records.canonical.push_back(std::move(record.canonical));
      records.scaffolds.push_back(record.scaffold);
    }
  }
  dataset.digest = digest(records);
  return records;
}

std::vector<double> without_gaps(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values;
}

}  // namespace mogat::chem
