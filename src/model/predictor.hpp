#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "model/conformal.hpp"
#include "model/model.hpp"
#include "model/model_file.hpp"
#include "model/training_set.hpp"

namespace mogat {

// Throws InputError for a name that it does not know.
using FindModel = std::function<const ModelSpec&(std::string_view name)>;

struct Prediction {
  Targets mean;
  // The variance among the members of one split, as a mean over the splits. Calibration can see
  // only that: other splits' members have trained on a split's test rows.
  Targets disagreement;
};

// A model file, loaded for use. Calls may run on several threads at once.
class Predictor {
 public:
  // Both throw InputError.
  Predictor(ModelFile file, const FindModel& find_model);
  static Predictor open(const std::filesystem::path& path, const FindModel& find_model);

  // Without the members' states, which the models have taken.
  const ModelFile& file() const { return file_; }
  // Whether molecules must be featurised with descriptors.
  bool needs_descriptors() const { return needs_descriptors_; }
  const TrainingSet& training() const { return training_; }
  Calibration calibration(std::size_t target) const;

  Prediction predict(const Molecules& molecules) const;
  // The weighted mean of the members' explanations; absent unless every member has one. Attention
  // and order weights are empty unless every member has them; an order that one lacks counts as 0.
  std::optional<Explanation> explain(const Molecule& molecule, int target) const;
  // One for each of the file's members.
  const std::vector<std::unique_ptr<Model>>& models() const { return models_; }

 private:
  ModelFile file_;
  TrainingSet training_;
  std::vector<std::unique_ptr<Model>> models_;
  bool needs_descriptors_ = false;
};

}  // namespace mogat
