#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "model/model.hpp"
#include "report/document.hpp"
#include "store/results.hpp"

namespace mogat::report {

inline constexpr const char* kPageFile = "report.html";
inline constexpr const char* kTablesFolder = "tables";

// What a study's kept model makes of each molecule. Throws InputError, whose message the report
// shows, when the model cannot be had.
using Explainer = std::function<std::vector<Explanation>(
    const std::string& dataset, const std::string& model, const Molecules& molecules)>;

Document compose(store::Results results, const Explainer& explain, int threads);

// Writes the page and the tables into `folder`, each file in one step.
void write(const Document& document, const std::filesystem::path& folder);

}  // namespace mogat::report
