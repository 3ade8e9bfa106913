#include "ranks/ranks.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <stdexcept>

namespace mogat {
namespace {

const MpiModule& load_module() {
  const auto prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  // Open MPI's own plug-ins need its symbols to be global.
  void* const library =
      dlopen((prefix / "lib/mogat/libmogat_mpi.so").c_str(), RTLD_NOW | RTLD_GLOBAL);
  const void* const symbol = library != nullptr ? dlsym(library, "mogat_mpi") : nullptr;
  if (symbol == nullptr) throw std::runtime_error(std::string("cannot load MPI: ") + dlerror());
  return *static_cast<const MpiModule*>(symbol);
}

}  // namespace

std::unique_ptr<Ranks> join_ranks() { return load_module().join(); }

std::string mpi_version() { return load_module().version(); }

}  // namespace mogat
