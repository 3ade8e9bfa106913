#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/targets.hpp"
#include "graph/molecule.hpp"

namespace mogat {

// Indices into a Dataset's molecules, each part in rising order.
struct Split {
  std::vector<std::int32_t> train;
  std::vector<std::int32_t> valid;
  std::vector<std::int32_t> test;

  bool operator==(const Split&) const = default;
  static void fields(auto& self, auto& archive) { archive(self.train, self.valid, self.test); }
};

// A row of the input that was not used.
struct Problem {
  std::int64_t line = 0;  // 1-based, as an editor shows it
  std::string cause;

  static void fields(auto& self, auto& archive) { archive(self.line, self.cause); }
};

// A featurised table and its splits: built once a study, and sent to workers with to_bytes.
struct Dataset {
  std::string name;
  std::string digest;      // of the structures and values, whatever the file's format
  std::string split_kind;  // random, scaffold, kfold or file
  std::vector<std::string> target_names;
  std::vector<std::string> units;  // one a target; empty text where unknown

  // One entry a usable row.
  std::vector<Molecule> molecules;
  std::vector<std::string> smiles;
  std::vector<std::string> names;           // empty text where the table has none
  std::vector<std::int64_t> rows;           // 0-based data row of the input
  std::vector<std::uint64_t> connectivity;  // equal for duplicates and stereoisomers
  Targets targets;

  std::vector<Problem> left_out;
  std::vector<Split> splits;

  Molecules select(const std::vector<std::int32_t>& indices) const {
    Molecules result;
    result.reserve(indices.size());
    for (const auto index : indices) result.push_back(&molecules[index]);
    return result;
  }

  static void fields(auto& self, auto& archive) {
    archive(self.name, self.digest, self.split_kind, self.target_names, self.units, self.molecules,
            self.smiles, self.names, self.rows, self.connectivity, self.targets, self.left_out,
            self.splits);
  }
};

}  // namespace mogat
