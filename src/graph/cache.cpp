#include "graph/cache.hpp"

#include <algorithm>

#include "core/archive.hpp"
#include "core/sealed_file.hpp"

namespace mogat {
namespace {

constexpr SealedFormat kFormat{.magic = "MoGATdat", .version = 1, .noun = "dataset cache"};

bool is_sound(const Molecule& molecule) {
  const auto atoms = molecule.atoms.size();
  return atoms > 0 &&
         (molecule.descriptors.empty() || molecule.descriptors.size() == kDescriptors) &&
         std::ranges::all_of(molecule.bonds,
                             [&](Bond bond) { return std::max(bond.begin, bond.end) < atoms; }) &&
         std::ranges::all_of(molecule.morgan, [](MorganCount on) { return on.bit < kMorganBits; });
}

// Models index by these numbers without looking.
bool is_sound(const Dataset& dataset) {
  const auto rows = dataset.molecules.size();
  const auto columns = dataset.target_names.size();
  const auto sound_part = [&](const std::vector<std::int32_t>& part) {
    return !part.empty() && std::ranges::all_of(part, [&](std::size_t row) { return row < rows; });
  };
  const auto sound_split = [&](const Split& split) {
    return sound_part(split.train) && sound_part(split.valid) && sound_part(split.test);
  };
  return columns > 0 && dataset.units.size() == columns && dataset.targets.columns == columns &&
         dataset.targets.values.size() == rows * columns && dataset.smiles.size() == rows &&
         dataset.names.size() == rows && dataset.rows.size() == rows &&
         dataset.connectivity.size() == rows && !dataset.splits.empty() &&
         std::ranges::all_of(dataset.splits, sound_split) &&
         std::ranges::all_of(dataset.molecules, [](const auto& one) { return is_sound(one); });
}

}  // namespace

void write_dataset_cache(const std::filesystem::path& path, const Dataset& dataset) {
  write_file(path, kFormat.seal(to_bytes(dataset)));
}

Dataset read_dataset_cache(const std::filesystem::path& path) {
  return kFormat.read(path, [](std::string_view contents) {
    auto dataset = from_bytes<Dataset>(contents);
    if (!is_sound(dataset)) throw InputError("its parts do not fit together");
    return dataset;
  });
}

bool is_dataset_cache(const std::filesystem::path& path) { return kFormat.matches(path); }

}  // namespace mogat
