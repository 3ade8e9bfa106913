#include <iostream>
#include <nlohmann/json.hpp>

#include "chem/load.hpp"
#include "cli/commands.hpp"
#include "cli/data_options.hpp"
#include "cli/output.hpp"
#include "cli/program.hpp"
#include "core/error.hpp"
#include "graph/cache.hpp"

namespace mogat::cli {

int data_cache(const Arguments& arguments) {
  DataOptions data;
  std::string out;
  std::uint64_t seed = 0;
  bool graphs_only = false;
  int threads = 1;
  Options options("mogat data cache --dataset NAME|FILE --out FILE [OPTIONS]",
                  "Featurises and splits a dataset once, into a file that --dataset also takes.");
  data.add_to(options);
  options.value("out", out, "FILE", "the file to write")
      .value("seed", seed, "N", "the seed of the splits (default 0)")
      .flag("graphs-only", graphs_only, "leave out the descriptors that hybrid, trees and svm need")
      .threads(threads)
      .parse(arguments);

  const auto request = data.request(seed);
  if (out.empty()) throw InputError("--out is missing: name the file to write");
  prepare_output(out, "dataset cache", is_dataset_cache);
  const auto dataset = chem::load_dataset(request, !graphs_only, threads);
  write_dataset_cache(out, dataset);
  if (options.json()) {
    print_json({{"out", out},
                {"molecules", dataset.molecules.size()},
                {"splits", dataset.splits.size()},
                {"digest", dataset.digest}});
  } else {
    std::cout << "Wrote " << dataset.molecules.size() << " molecules and " << dataset.splits.size()
              << " splits to " << out << '\n';
  }
  return kDone;
}

}  // namespace mogat::cli
