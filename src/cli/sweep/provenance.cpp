#include "cli/sweep/provenance.hpp"

#include <RDGeneral/versions.h>

#include <array>
#include <ctime>
#include <fstream>
#include <thread>

#include "cli/program.hpp"
#include "store/hdf5.hpp"
#include "sweep/cluster.hpp"

namespace mogat::cli {
namespace {

std::string shell_word(const std::string& word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,/=:+@";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string processor() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown";
}

std::string utc_now() {
  const auto now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts))};
}

}  // namespace

store::Run describe_run(const Arguments& arguments, int ranks, const Engine& engine) {
  store::Run run{.command = "mogat-sweep",
                 .started = utc_now(),
                 .ranks = ranks,
                 .versions = engine.versions,
                 .hardware = {{"processor", processor()},
                              {"cores", std::to_string(std::thread::hardware_concurrency())}}};
  for (const auto& word : arguments) run.command += " " + shell_word(word);
  run.versions.insert({{"mogat", std::string(version())},
                       {"mpi", sweep::Cluster::mpi_version()},
                       {"rdkit", RDKit::rdkitVersion},
                       {"hdf5", store::hdf5_version()}});
  return run;
}

}  // namespace mogat::cli
