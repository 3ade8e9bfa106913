#include "report/report.hpp"

#include <iostream>
#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/models.hpp"
#include "cli/program.hpp"
#include "cli/reporting.hpp"

namespace mogat::cli {

int write_report(const Arguments& arguments) {
  std::string folder;
  int threads = 1;
  Options options("mogat report DIR",
                  "Writes DIR/report.html and DIR/tables/ for a sweep, finished or not.");
  options.positional("DIR", folder).threads(threads).parse(arguments);
  const auto results = store::read_results(folder);
  const auto document = publish_report(results, folder, find_model, threads);
  const auto page = (std::filesystem::path(folder) / report::kPageFile).string();
  const auto tables = (std::filesystem::path(folder) / report::kTablesFolder).string();

  if (options.json()) {
    using Json = nlohmann::ordered_json;
    auto verdicts = Json::array();
    for (const auto& verdict : document.verdicts) {
      verdicts.push_back({{"dataset", verdict.dataset},
                          {"target", verdict.target},
                          {"leader", verdict.leader ? Json(*verdict.leader) : Json()},
                          {"winner", verdict.winner ? Json(*verdict.winner) : Json()},
                          {"tied", verdict.tied},
                          {"headline", verdict.headline},
                          {"details", verdict.details}});
    }
    print_json({{"report", page},
                {"tables", tables},
                {"finished", results.finished()},
                {"warnings", document.warnings},
                {"verdicts", verdicts}});
    return kDone;
  }
  for (const auto& warning : document.warnings) std::cout << warning << '\n';
  if (!document.warnings.empty()) std::cout << '\n';
  for (const auto& verdict : document.verdicts) {
    std::cout << verdict.title << ": " << verdict.headline << '\n';
    for (const auto& detail : verdict.details) std::cout << "  " << detail << '\n';
    std::cout << '\n';
  }
  std::cout << "The report is " << page << ", and its tables are in " << tables << '\n';
  return kDone;
}

}  // namespace mogat::cli
