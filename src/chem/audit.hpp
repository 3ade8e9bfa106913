#pragma once

#include <cstdint>
#include <vector>

#include "chem/records.hpp"

// What `mogat data check` looks for in the usable rows. Molecules are indices into the dataset.
namespace mogat::chem {

using Group = std::vector<std::int32_t>;

struct Duplicate {
  Group molecules;
  std::vector<double> ranges;  // for each target, its largest value less its smallest
};

// Rows with the same structure, those that disagree most on the first target first.
std::vector<Duplicate> find_duplicates(const Records& records);
// Rows of several structures that differ only in stereochemistry or isotopes.
std::vector<Group> find_stereoisomers(const Records& records);
// Rows of more than one fragment.
Group find_salts(const Records& records);
// Held-out rows whose connectivity is also in an earlier part: train, then valid.
Group find_leaks(const Dataset& dataset, const Split& split);

struct Spread {
  std::size_t count = 0;
  double mean = 0;
  double deviation = 0;
  double minimum = 0;
  double median = 0;
  double maximum = 0;
};

// Of the values that are no gap, of which there must be one.
Spread spread_of(std::vector<double> values);

}  // namespace mogat::chem
