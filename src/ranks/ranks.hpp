#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/group.hpp"

// MPI for `mogat`. It is a module, loaded only when it is needed: MPI's libraries take a third of
// a second to start, which every prediction would pay.
namespace mogat {

// All the ranks that mpirun started, summing on their processors.
class Ranks : public Group {
 public:
  virtual std::vector<std::string> gather(const std::string& own) = 0;
  // Overwrites the bytes with those of rank 0.
  virtual void broadcast(std::span<char> bytes) = 0;
};

// At most once in a process.
std::unique_ptr<Ranks> join_ranks();
std::string mpi_version();

// The symbol NAME of lib/mogat/libNAME.so, beside this program's folder.
const void* load_module(const std::string& name);

// What the module exports, as `mogat_mpi`.
struct MpiModule {
  std::unique_ptr<Ranks> (*join)();
  std::string (*version)();
};

}  // namespace mogat
