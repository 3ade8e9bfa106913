#pragma once

#include "cli/sweep/engine.hpp"
#include "graph/dataset.hpp"
#include "store/study.hpp"

// From what the user asked for to what a study records.
namespace mogat::cli {

// With its models, their search spaces and its rungs. Throws InputError, with the valid choices.
store::Study make_study(const SweepOptions& options, const Engine& engine);

// A model keeps the precision that `earlier` gave it, whichever processor resumes the study.
void resolve_auto_precision(store::Study& study, const store::Study& earlier, const Engine& engine);

store::Table without_features(const Dataset& dataset);

}  // namespace mogat::cli
