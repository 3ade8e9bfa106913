#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/hyperparameters.hpp"
#include "graph/dataset.hpp"

// A trained model as plain data. docs/model-files.md gives the layout on disk.
namespace mogat {

// One fitted model. The members of a file may be of different models.
struct Member {
  std::string model;                  // a ModelSpec's name
  std::vector<std::string> settings;  // Config::assignments
  std::string state;                  // Model::save
  std::vector<double> weights;        // one a target; only their ratios between members count
  std::int32_t split = 0;             // on which it was fitted

  static void fields(auto& self, auto& archive) {
    archive(self.model, self.settings, self.state, self.weights, self.split);
  }
};

// A molecule that some member was fitted on, stopped by or selected by.
struct TrainingMolecule {
  std::string smiles;
  std::uint64_t connectivity = 0;
  std::vector<std::uint16_t> bits;  // of its Morgan fingerprint, rising

  static void fields(auto& self, auto& archive) {
    archive(self.smiles, self.connectivity, self.bits);
  }
};

// The prediction is the weighted mean of the members'.
struct ModelFile {
  std::string name;  // of the model, or of the ensemble
  std::string dataset;
  std::string digest;
  std::vector<std::string> target_names;
  std::vector<std::string> units;
  std::vector<Member> members;
  std::vector<TrainingMolecule> training;  // each connectivity once
  // Measured less predicted, on each split's test rows, by that split's members alone.
  Targets residuals;
  std::vector<std::int32_t> residual_rows;  // the dataset's molecule behind each
  // The variance of those members' predictions, for each residual. It may be empty, for all zero.
  Targets disagreements;

  static void fields(auto& self, auto& archive) {
    archive(self.name, self.dataset, self.digest, self.target_names, self.units, self.members,
            self.training, self.residuals, self.residual_rows, self.disagreements);
  }
};

// What one split's training gave.
struct Fit {
  std::string model;
  Config config;
  int split = 0;
  std::string state;            // Model::save
  Targets test_predicted;       // a row for each of the split's `test`
  std::vector<double> weights;  // one a target; empty: all 1
};

// A blend passes several fits for each split, with their weights.
ModelFile assemble_model(const std::string& name, const Dataset& dataset, std::vector<Fit> fits);

// Replaces the file in one step.
void write_model(const std::filesystem::path& path, const ModelFile& model);
// Throws InputError for a file that is foreign, newer or damaged.
ModelFile read_model(const std::filesystem::path& path);
bool is_model_file(const std::filesystem::path& path);
// As `read_model`, for the bytes after the header, whose checksum is not looked at.
ModelFile parse_model(std::string_view contents);

}  // namespace mogat
