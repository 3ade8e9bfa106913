// `mogat bench` and `mogat doctor` for a host that has only LibTorch. It prints a line of JSON for
// each network:  mogat-engine CACHE DEVICE TRIALS [MODEL]... [KEY=VALUE]...
// or for each molecule, for a peer to train on:  mogat-engine CACHE graphs
#include <iostream>

#include "cli/models.hpp"
#include "core/error.hpp"
#include "graph/cache.hpp"
#include "train/placement.hpp"
#include "train/throughput.hpp"

namespace mogat {
namespace {

void print_graph(const Molecule& molecule) {
  std::vector<std::string> atoms;
  std::vector<std::string> bonds;
  std::vector<std::string> ends;
  const auto append = [](std::vector<std::string>& list, const auto& numbers) {
    for (const auto number : numbers) list.push_back(std::to_string(static_cast<int>(number)));
  };
  for (const auto& atom : molecule.atoms) append(atoms, atom.features());
  for (const auto& bond : molecule.bonds) {
    append(bonds, bond.type.features());
    append(ends, std::array{bond.begin, bond.end});
  }
  std::cout << R"({"atoms": [)" << join(atoms) << R"(], "bonds": [)" << join(bonds)
            << R"(], "ends": [)" << join(ends) << "]}\n";
}

void run(const std::vector<std::string>& words) {
  if (words.size() == 2 && words[1] == "graphs") {
    for (const auto& molecule : read_dataset_cache(words[0]).molecules) print_graph(molecule);
    return;
  }
  if (words.size() < 3) {
    throw std::invalid_argument(
        "usage: mogat-engine CACHE auto|cpu|cuda TRIALS [MODEL]... [KEY=VALUE]...");
  }
  const auto dataset = read_dataset_cache(words[0]);
  const train::Workload workload{train::place(words[1]), std::max(1, std::stoi(words[2]))};
  std::vector<ModelSpec> models;
  std::vector<std::string> settings = {"batch_size=200"};
  for (auto word = words.begin() + 3; word != words.end(); ++word) {
    !word->contains('=') ? models.push_back(cli::find_model(*word)) : settings.push_back(*word);
  }
  if (models.empty()) models = cli::models();
  std::erase_if(models, [&](const ModelSpec& spec) {
    return !spec.network || (spec.needs_descriptors && dataset.molecules[0].descriptors.empty());
  });

  if (workload.device != "cpu") train::check_replay(workload.device, models);
  for (const auto& spec : models) {
    const double rate =
        train::measure_throughput(spec, spec.space.configure(settings), dataset, workload);
    std::cout << R"({"model": ")" << spec.name << R"(", "device": ")" << workload.device
              << R"(", "trials": )" << workload.trials << R"(, "molecules_per_second": )"
              << static_cast<long>(rate) << "}\n"
              << std::flush;
  }
}

}  // namespace
}  // namespace mogat

int main(int argc, char** argv) {
  try {
    mogat::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
