#pragma once

#include <mpi.h>

#include <deque>
#include <list>
#include <optional>
#include <set>

#include "sweep/protocol.hpp"

namespace mogat::sweep {

// Messages over MPI that never block: Open MPI spins a core in every call that waits, and a peer
// that hangs halfway through a message would hold this rank for ever.
class Mailbox {
 public:
  void send(int rank, const Message& message);
  // One rank's messages come in order. Where MPI tolerates faults, a rank's death is a message.
  std::optional<Envelope> receive();

  // Whether a message is partly sent or received. It moves only during calls of `receive`.
  bool in_transit() const { return !outgoing_.empty() || !incoming_.empty(); }
  bool any_dead() const { return !dead_.empty(); }

 private:
  struct Transfer {
    Envelope envelope;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  void accept_arrivals();
  void note_deaths();

  std::list<Transfer> outgoing_;
  std::list<Transfer> incoming_;
  std::list<Transfer> abandoned_;  // MPI may still touch their bytes
  std::deque<Envelope> arrived_;
  std::set<int> dead_;
};

}  // namespace mogat::sweep
