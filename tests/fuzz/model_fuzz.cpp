#include "chem/features.hpp"
#include "cli/models.hpp"
#include "core/sealed_file.hpp"
#include "model/predictor.hpp"

// Any bytes are either a model that predicts, or refused with an InputError.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace mogat;
  static const auto molecule = chem::featurise("CC(=O)Oc1ccccc1C(=O)O", /*descriptors=*/true);
  const SealedFormat format{"MoGATmdl", 2, "model file"};
  std::string contents(data, size);
  try {
    contents = format.unseal(contents);
  } catch (const InputError&) {
    // The checksum stops nearly every mutation, and what lies behind it must be safe too.
    contents.erase(0, format.seal("").size());
  }
  try {
    const Predictor model(parse_model(contents), cli::find_model);
    model.predict({&molecule});
    model.training().nearest(molecule);
    model.calibration(0);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a pass
  }
  return 0;
}
