// Writes a study of 10,000 jobs or a few more on the built-in datasets, with made-up scores, on
// which to time `mogat report`. Usage: build/bin/made_up_study DIR [random|scaffold|kfold [JOBS]]
#include "tests/report/made_up_study.hpp"

#include <iostream>

#include "chem/load.hpp"
#include "cli/sweep/study.hpp"

int main(int argc, char** argv) {
  if (argc < 2) {
    std::cerr << "Usage: made_up_study DIR [random|scaffold|kfold [JOBS]]\n";
    return 2;
  }
  std::vector<mogat::store::Table> tables;
  for (const char* name : {"esol", "freesolv", "lipophilicity"}) {
    tables.push_back(mogat::cli::without_features(mogat::chem::load_dataset(
        {.dataset = name, .split = argc > 2 ? argv[2] : "random"}, /*descriptors=*/false)));
  }
  const std::vector<mogat::report::MadeUpModel> models = {
      {"mogat", 0.57, 9e6}, {"attentivefp", 0.58, 8e6}, {"gcn", 0.7, 2e6, 40}, {"weave", 0.68, 3e7},
      {"mpnn", 0.7, 6e7},   {"dmpnn", 0.63, 4e6},       {"trees", 0.6},        {"svm", 0.59}};
  const auto searches = static_cast<int>(tables.size() * models.size() * tables[0].splits.size());
  const int jobs = argc > 3 ? std::stoi(argv[3]) : 10'000;
  mogat::report::MadeUpStudy(tables, models, (jobs + searches - 1) / searches).write(argv[1]);
}
