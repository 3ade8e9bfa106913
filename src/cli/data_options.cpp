#include "cli/data_options.hpp"

#include <filesystem>
#include <format>
#include <set>

#include "chem/records.hpp"
#include "core/error.hpp"

namespace mogat::cli {
namespace {

// A comma separates, unless it is part of a file's name.
std::vector<std::string> paths(const std::vector<std::string>& lists) {
  std::vector<std::string> result;
  for (const auto& list : lists) {
    const auto items = std::filesystem::exists(list) ? std::vector{list} : split_commas({list});
    result.insert(result.end(), items.begin(), items.end());
  }
  return result;
}

}  // namespace

void DataOptions::add_to(Options& options, const std::string& default_splits) {
  options.value("dataset", datasets, "NAME|FILE",
                "esol, freesolv, lipophilicity, or a table of your own");
  add_reading(options, default_splits);
  options.flag("skip-bad-rows", skip_bad_rows,
               "leave out rows that cannot be read, and record them");
}

void DataOptions::add_reading(Options& options, const std::string& default_splits) {
  options
      .value("smiles", smiles, "COLUMN",
             "the molecule column (default: the one that holds molecules)")
      .value("target", targets, "COLUMN",
             "a property to learn; may be repeated (default: the one numeric column)")
      .value("split", split, "KIND", "random (default), scaffold or kfold")
      .value("split-file", split_files, "FILE",
             "your own splits: a file for each dataset, or a folder of NAME.csv")
      .value("splits", splits, "N", "the number of splits (default " + default_splits + ")");
}

std::vector<chem::DataRequest> DataOptions::requests(std::uint64_t seed) const {
  const auto sources = paths(datasets);
  auto files = paths(split_files);
  if (sources.empty())
    throw InputError("--dataset is missing: name esol, freesolv, lipophilicity or a file");
  if (!files.empty() && split && split != "random")
    throw InputError("give either --split or --split-file, not both");
  if (files.size() == 1 && std::filesystem::is_directory(files.front())) {
    files = std::vector(sources.size(), files.front());
  }
  if (files.empty()) files.resize(sources.size());
  if (files.size() != sources.size()) {
    throw InputError(std::format(
        "--split-file needs a file for each of the {} datasets, or a folder of NAME.csv",
        sources.size()));
  }

  std::vector<chem::DataRequest> result;
  std::set<std::string> names;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (const auto name = chem::dataset_name(sources[i]); !names.insert(name).second) {
      throw InputError(std::format("two datasets are named \"{}\": rename one file", name));
    }
    result.push_back({.dataset = sources[i],
                      .smiles = smiles,
                      .targets = targets,
                      .split = split,
                      .split_file = files[i],
                      .splits = splits,
                      .seed = seed,
                      .skip_bad_rows = skip_bad_rows});
  }
  return result;
}

chem::DataRequest DataOptions::request(std::uint64_t seed) const {
  const auto all = requests(seed);
  if (all.size() > 1) throw InputError("this command takes one dataset; mogat-sweep takes several");
  return all.front();
}

}  // namespace mogat::cli
