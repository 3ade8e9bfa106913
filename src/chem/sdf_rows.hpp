#pragma once

#include "table/rows.hpp"

namespace mogat::chem {

bool starts_as_sdf(table::Lines& lines);

// A row for each record of an SD file: its title, its structure as SMILES, and its data fields.
// `path` is read once beforehand for the fields' names; for a pipe it is empty.
std::unique_ptr<table::Rows> sdf_rows(table::Lines lines, const std::filesystem::path& path,
                                      int threads);

}  // namespace mogat::chem
