#pragma once

#include <string>

#include "datasets/built_in.hpp"
#include "table/table.hpp"

// A source is what the user names: a built-in dataset, a file of any format, BOOK.xlsx#SHEET, or
// "-" for standard input.
namespace mogat::chem {

// Null for any other source.
const BuiltInDataset* find_built_in(const std::string& source);

// A built-in name, or a file's stem.
std::string dataset_name(const std::string& source);

// Throws InputError.
table::Table open_molecule_table(const std::string& source, int threads = 1);

}  // namespace mogat::chem
