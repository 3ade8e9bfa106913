#include "sweep/mailbox.hpp"

#include <mpi.h>

#include <cstdlib>
#include <deque>
#include <list>
#include <numeric>
#include <set>
#include <string_view>
#include <vector>

#if __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

namespace mogat::sweep {
namespace {

enum class Progress { kPending, kDone, kFailed };

Progress test(MPI_Request& request) {
  int done = 0;
  if (MPI_Test(&request, &done, MPI_STATUS_IGNORE) != MPI_SUCCESS) return Progress::kFailed;
  return done != 0 ? Progress::kDone : Progress::kPending;
}

// Also acknowledges them, without which no receive from any source succeeds again.
std::vector<int> failed_ranks() {
#if OMPI_HAVE_MPI_EXT_FTMPI
  MPI_Group failed = MPI_GROUP_NULL;
  MPI_Group world = MPI_GROUP_NULL;
  int count = 0;
  MPIX_Comm_failure_ack(MPI_COMM_WORLD);
  MPIX_Comm_failure_get_acked(MPI_COMM_WORLD, &failed);
  MPI_Comm_group(MPI_COMM_WORLD, &world);
  MPI_Group_size(failed, &count);
  std::vector<int> members(count);
  std::vector<int> ranks(count);
  std::ranges::iota(members, 0);
  if (count > 0) MPI_Group_translate_ranks(failed, count, members.data(), world, ranks.data());
  MPI_Group_free(&world);
  if (failed != MPI_GROUP_EMPTY) MPI_Group_free(&failed);
  return ranks;
#else
  return {};
#endif
}

// Ranks that share one host need no sockets. Open MPI would still open them, and warn of any
// interfaces that it cannot pair.
void avoid_tcp_on_one_host() {
  const char* all = std::getenv("OMPI_COMM_WORLD_SIZE");
  const char* local = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  if (all != nullptr && local != nullptr && std::string_view(all) == local) {
    setenv("OMPI_MCA_btl", "^tcp", /*overwrite=*/0);
  }
}

class MpiMailbox : public Mailbox {
 public:
  MpiMailbox() {
    avoid_tcp_on_one_host();
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
  }

  int rank() const override { return rank_; }
  int ranks() const override { return ranks_; }
  void send(int rank, const Message& message) override;
  std::optional<Envelope> receive() override;
  bool in_transit() const override { return !outgoing_.empty() || !incoming_.empty(); }
  bool any_dead() const override { return !dead_.empty(); }
  void close() override { MPI_Finalize(); }
  void abort_all(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

 private:
  struct Transfer {
    Envelope envelope;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  void accept_arrivals();
  void note_deaths();

  int rank_ = 0;
  int ranks_ = 1;
  std::list<Transfer> outgoing_;
  std::list<Transfer> incoming_;
  std::list<Transfer> abandoned_;  // MPI may still touch their bytes
  std::deque<Envelope> arrived_;
  std::set<int> dead_;
};

// A send that fails needs no answer here: its rank is reported dead, or times out.
void MpiMailbox::send(int rank, const Message& message) {
  if (dead_.contains(rank)) return;
  auto& transfer = outgoing_.emplace_back(Envelope{rank, message});
  MPI_Isend(message.bytes->data(), static_cast<int>(message.bytes->size()), MPI_BYTE, rank,
            static_cast<int>(message.tag), MPI_COMM_WORLD, &transfer.request);
}

std::optional<Envelope> MpiMailbox::receive() {
  if (arrived_.empty()) {
    accept_arrivals();
    outgoing_.remove_if([](Transfer& sent) { return test(sent.request) != Progress::kPending; });
    std::set<int> behind;  // ranks with an earlier message still on its way
    incoming_.remove_if([&](Transfer& transfer) {
      if (behind.contains(transfer.envelope.rank)) return false;
      const auto progress = test(transfer.request);
      if (progress == Progress::kPending) behind.insert(transfer.envelope.rank);
      if (progress == Progress::kDone) arrived_.push_back(std::move(transfer.envelope));
      return progress != Progress::kPending;
    });
  }
  if (arrived_.empty()) return std::nullopt;
  auto envelope = std::move(arrived_.front());
  arrived_.pop_front();
  return envelope;
}

void MpiMailbox::accept_arrivals() {
  // A probe that finds nothing still lets MPI progress, which can be what brings a message in.
  for (int misses = 0; misses < 2;) {
    int found = 0;
    MPI_Message handle = MPI_MESSAGE_NULL;
    MPI_Status status;
    if (MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &handle, &status) !=
        MPI_SUCCESS) {
      return note_deaths();
    }
    if (found == 0) {
      ++misses;
      continue;
    }
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    const auto bytes = std::make_shared<std::string>(size, '\0');
    auto& transfer = incoming_.emplace_back(
        Envelope{status.MPI_SOURCE, {static_cast<Tag>(status.MPI_TAG), bytes}});
    if (MPI_Imrecv(bytes->data(), size, MPI_BYTE, &handle, &transfer.request) != MPI_SUCCESS) {
      incoming_.pop_back();
    }
  }
}

void MpiMailbox::note_deaths() {
  for (const int rank : failed_ranks()) {
    if (dead_.insert(rank).second) arrived_.push_back({rank, {Tag::kDeath}});
  }
  for (auto* transfers : {&outgoing_, &incoming_}) {
    for (auto next = transfers->begin(); next != transfers->end();) {
      const auto transfer = next++;
      if (dead_.contains(transfer->envelope.rank)) {
        abandoned_.splice(abandoned_.end(), *transfers, transfer);
      }
    }
  }
}

std::unique_ptr<Mailbox> open_mailbox() { return std::make_unique<MpiMailbox>(); }

}  // namespace
}  // namespace mogat::sweep

extern "C" const mogat::sweep::MailboxModule mogat_mailbox = {mogat::sweep::open_mailbox};
