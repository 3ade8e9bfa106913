#pragma once

#include <string>
#include <vector>

#include "chem/request.hpp"
#include "chem/smiles.hpp"
#include "chem/source.hpp"
#include "graph/dataset.hpp"

namespace mogat::chem {

// What is computed for each molecule beside its graph.
struct Extras {
  bool descriptors = false;
  bool scaffolds = false;
  bool target_optional = false;  // a table without numbers then gives a dataset of no targets
  int threads = 1;
};

// Every row of a table, read but not yet judged as a whole.
struct Records {
  Dataset dataset;  // the usable rows, without splits; `left_out` has all the others
  std::string source;
  std::vector<std::string> columns;
  std::string smiles_column;
  std::int64_t data_rows = 0;
  std::vector<Problem> bad_rows;  // `left_out`, less the rows that only lack a value

  // One entry a usable row.
  std::vector<std::int64_t> lines;
  std::vector<std::string> canonical;
  std::vector<std::uint64_t> scaffolds;
};

// Throws InputError when the file or its columns cannot be read, but not for a bad row.
Records read_records(const DataRequest& request, const Extras& extras);

std::vector<double> without_gaps(std::vector<double> values);

}  // namespace mogat::chem
