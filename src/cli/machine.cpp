#include "cli/machine.hpp"

#include <RDGeneral/versions.h>

#include <fstream>
#include <thread>

#include "cli/program.hpp"
#include "store/hdf5.hpp"

namespace mogat::cli {
namespace {

std::string processor() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown";
}

}  // namespace

std::map<std::string, std::string> data_versions() {
  return {{"mogat", std::string(version())},
          {"rdkit", RDKit::rdkitVersion},
          {"hdf5", store::hdf5_version()}};
}

std::map<std::string, std::string> hardware() {
  return {{"processor", processor()},
          {"cores", std::to_string(std::thread::hardware_concurrency())}};
}

}  // namespace mogat::cli
