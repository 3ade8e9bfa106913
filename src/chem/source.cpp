#include "chem/source.hpp"

#include <array>
#include <filesystem>
#include <format>
#include <fstream>

#include "chem/sdf_rows.hpp"
#include "chem/smiles.hpp"
#include "core/error.hpp"
#include "table/cells.hpp"

namespace mogat::chem {
namespace {

namespace fs = std::filesystem;

bool is_there(const std::string& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

// The file, and the sheet if one is named.
std::pair<fs::path, std::string> locate(const std::string& source) {
  const auto mark = table::lower(source).find(".xlsx#");
  if (mark == std::string::npos || is_there(source)) return {source, ""};
  return {source.substr(0, mark + 5), source.substr(mark + 6)};
}

fs::path without_gz(const fs::path& path) {
  return table::lower(path.extension().string()) == ".gz" ? path.stem() : path;
}

// Empty for a pipe, whose bytes cannot be put back.
std::string first_bytes(const fs::path& path) {
  std::array<char, 4> start{};
  if (path == "-" || !is_regular_file(path)) return {};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  return {start.begin(), start.end()};
}

std::unique_ptr<table::Rows> open_rows(const std::string& source, int threads) {
  if (const auto* built_in = find_built_in(source)) {
    return table::delimited_rows({source, std::string(built_in->csv)}, is_smiles);
  }
  const auto [path, sheet] = locate(source);
  if (source != "-" && !is_there(path)) {
    std::vector<std::string> names;
    for (const auto& dataset : built_in_datasets()) names.emplace_back(dataset.name);
    throw InputError(
        std::format("\"{}\" is neither a file nor a built-in dataset ({})", source, join(names)));
  }
  const auto magic = first_bytes(path);
  if (magic == "PK\x03\x04") return table::workbook_rows(path, sheet, is_smiles);
  if (magic == "PAR1") return table::parquet_rows(path);
  if (magic == "\xd0\xcf\x11\xe0") {
    throw InputError(source + " is an .xls workbook, or has a password: save it as plain .xlsx");
  }
  if (magic == "MoGA") throw InputError(source + " is a model or a dataset cache, not a table");

  table::Lines lines(path);
  const auto extension = table::lower(without_gz(path).extension().string());
  if (extension == ".sdf" || extension == ".sd" || extension == ".mol" || starts_as_sdf(lines)) {
    return sdf_rows(std::move(lines), magic.empty() ? fs::path() : path, threads);
  }
  if (extension == ".smi" || extension == ".smiles") {
    return table::smi_rows(std::move(lines), is_smiles);
  }
  return table::delimited_rows(std::move(lines), is_smiles);
}

}  // namespace

const BuiltInDataset* find_built_in(const std::string& source) {
  for (const auto& dataset : built_in_datasets()) {
    if (dataset.name == table::lower(source)) return &dataset;
  }
  return nullptr;
}

std::string dataset_name(const std::string& source) {
  if (const auto* built_in = find_built_in(source)) return std::string(built_in->name);
  return source == "-" ? "stdin" : without_gz(locate(source).first).stem().string();
}

table::Table open_molecule_table(const std::string& source, int threads) {
  return {source == "-" ? "stdin" : source, open_rows(source, threads), is_smiles};
}

}  // namespace mogat::chem
