#pragma once

#include <filesystem>

#include "model/predictor.hpp"
#include "report/document.hpp"
#include "store/results.hpp"

// What `mogat report` and `mogat-sweep` share.
namespace mogat::cli {

// Writes the page and the tables of the study in `folder`, explained by the models kept there.
report::Document publish_report(const store::Results& results, const std::filesystem::path& folder,
                                const FindModel& find_model, int threads);

}  // namespace mogat::cli
