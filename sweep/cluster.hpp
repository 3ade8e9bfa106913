#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sweep/protocol.hpp"
#include "sweep/worker.hpp"

namespace mogat::sweep {

// Up to this many ranks, rank 0 trains too. Beyond it the gain is small, and a job that crashes
// would take the coordinator with it.
inline constexpr int kMostRanksWithTrainingCoordinator = 16;

// This process's place in MPI_COMM_WORLD. There is no collective call between the start and
// `leave`, so the death of a worker can hold up no other rank.
class Cluster : public Link {
 public:
  // Starts MPI. This rank will run a job at a time on each of `devices`. Returns on rank 0 only:
  // the others work until rank 0 leaves or dies, and then exit. All exit if MPI takes longer
  // than the timeout to start.
  Cluster(const std::vector<std::string>& devices, Prepare prepare, double timeout_seconds);
  ~Cluster() override;

  int ranks() const;

  std::vector<int> workers() const override;
  void send(int rank, const Message& message) override;
  std::optional<Envelope> receive() override;
  void wait() override;
  double now() override;

  // Ends every rank, without waiting for the jobs that they run.
  [[noreturn]] void leave(int status);

 private:
  struct State;

  [[noreturn]] void work();

  std::unique_ptr<State> state_;
};

}  // namespace mogat::sweep
