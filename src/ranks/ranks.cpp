#include "ranks/ranks.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>

namespace mogat {
namespace {

const MpiModule& mpi() { return *static_cast<const MpiModule*>(load_module("mogat_mpi")); }

}  // namespace

const void* load_module(const std::string& name) {
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  const auto path = prefix / "lib/mogat" / ("lib" + name + ".so");
  // Open MPI's own plug-ins need its symbols to be global.
  void* const library = dlopen(path.c_str(), RTLD_NOW | RTLD_GLOBAL);
  const void* const symbol = library != nullptr ? dlsym(library, name.c_str()) : nullptr;
  if (symbol == nullptr) throw std::runtime_error(std::string("cannot load MPI: ") + dlerror());
  return symbol;
}

std::unique_ptr<Ranks> join_ranks() { return mpi().join(); }

std::string mpi_version() { return mpi().version(); }

}  // namespace mogat
