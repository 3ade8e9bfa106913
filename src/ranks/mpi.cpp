#include <mpi.h>

#include <exception>

#include "ranks/mpi_version.hpp"
#include "ranks/ranks.hpp"

namespace mogat {
namespace {

// MPI's default handler ends the whole job on any error, which is right when all ranks are needed.
class MpiRanks : public Ranks {
 public:
  MpiRanks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }
  MpiRanks(const MpiRanks&) = delete;
  MpiRanks& operator=(const MpiRanks&) = delete;
  // A rank that has failed must not wait for the others. mpirun ends them when it exits.
  ~MpiRanks() override {
    if (std::uncaught_exceptions() == 0) MPI_Finalize();
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  void sum(float* values, std::size_t count) override {
    MPI_Allreduce(MPI_IN_PLACE, values, static_cast<int>(count), MPI_FLOAT, MPI_SUM,
                  MPI_COMM_WORLD);
  }

  std::vector<std::string> gather(const std::string& own) override {
    std::vector<std::string> all(size_, own);
    for (int root = 0; root < size_; ++root) {
      int length = static_cast<int>(own.size());
      MPI_Bcast(&length, 1, MPI_INT, root, MPI_COMM_WORLD);
      all[root].resize(length);
      MPI_Bcast(all[root].data(), length, MPI_CHAR, root, MPI_COMM_WORLD);
    }
    return all;
  }

  void broadcast(std::span<char> bytes) override {
    MPI_Bcast(bytes.data(), static_cast<int>(bytes.size()), MPI_CHAR, 0, MPI_COMM_WORLD);
  }

 private:
  int rank_ = 0;
  int size_ = 1;
};

std::unique_ptr<Ranks> join() { return std::make_unique<MpiRanks>(); }

}  // namespace
}  // namespace mogat

extern "C" const mogat::MpiModule mogat_mpi = {mogat::join, mogat::linked_mpi_version};
