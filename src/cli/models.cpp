#include "cli/models.hpp"

#include "baselines/baselines.hpp"
#include "core/error.hpp"
#include "mogat/mogat.hpp"

namespace mogat::cli {

const std::vector<ModelSpec>& models() {
  static const std::vector<ModelSpec> all = {
      // Networks
      mogat_spec(), attentivefp_spec(), gcn_spec(),    weave_spec(),
      mpnn_spec(),  dmpnn_spec(),       hybrid_spec(),

  // Models of the whole molecule
#ifndef MOGAT_ENGINE_ONLY
      trees_spec(), svm_spec(),
#endif
      mean_spec(),
  };
  return all;
}

const ModelSpec& find_model(std::string_view name) {
  std::vector<std::string> names;
  for (const auto& spec : models()) {
    if (spec.name == name) return spec;
    names.push_back(spec.name);
  }
  throw unknown_name("model", name, names);
}

}  // namespace mogat::cli
