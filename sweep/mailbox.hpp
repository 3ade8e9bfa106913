#pragma once

#include <memory>
#include <optional>

#include "sweep/protocol.hpp"

namespace mogat::sweep {

// Messages over MPI that never block: Open MPI spins a core in every call that waits, and a peer
// that hangs halfway through a message would hold this rank for ever.
class Mailbox {
 public:
  virtual ~Mailbox() = default;

  virtual int rank() const = 0;
  virtual int ranks() const = 0;

  virtual void send(int rank, const Message& message) = 0;
  // One rank's messages come in order. Where MPI tolerates faults, a rank's death is a message.
  virtual std::optional<Envelope> receive() = 0;

  // Whether a message is partly sent or received. It moves only during calls of `receive`.
  virtual bool in_transit() const = 0;
  virtual bool any_dead() const = 0;

  // Waits for every rank.
  virtual void close() = 0;
  virtual void abort_all(int status) = 0;
};

// What the module exports, as `mogat_mailbox`. It is loaded late so that --help does not wait for
// MPI's libraries.
struct MailboxModule {
  // Starts MPI, and waits for every rank.
  std::unique_ptr<Mailbox> (*open)();
};

}  // namespace mogat::sweep
