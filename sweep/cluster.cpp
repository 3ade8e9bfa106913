#include "sweep/cluster.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <set>
#include <thread>

#include "ranks/ranks.hpp"
#include "sweep/mailbox.hpp"
#include "sweep/signals.hpp"

namespace mogat::sweep {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr double kLongestSleepInTransit = 0.001;
constexpr double kDismissalSeconds = 10;

[[noreturn]] void quit(int status) {
  std::cout.flush();
  // Threads may still be training, so static objects must stay as they are.
  std::_Exit(status);
}

// Ends the process, unless the result is destroyed in time. MPI_Init and MPI_Finalize wait for
// every rank, and in its fault-tolerant mode Open MPI 5.0 can wait for a dead one for ever.
std::jthread deadline(double seconds, int status, const char* message) {
  return std::jthread([=](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, Seconds(seconds), [] { return false; });
    if (stop.stop_requested()) return;
    std::cerr << message;
    quit(status);
  });
}

[[noreturn]] void finalize(Mailbox& mailbox, int status) {
  const auto limit = deadline(mailbox.any_dead() ? 2 : 60, status, "");
  mailbox.close();
  quit(status);
}

}  // namespace

struct Cluster::State {
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
  std::unique_ptr<Mailbox> mailbox;
  std::optional<Worker> worker;
  double last_news = 0;
  std::set<int> present;  // other ranks that have neither died nor said farewell
  bool dismissed = false;
};

Cluster::Cluster(const std::vector<std::string>& devices, Prepare prepare, double timeout_seconds)
    : state_(std::make_unique<State>()) {
  catch_signal(SIGUSR1);
  // A limit on file size is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  const auto& module = *static_cast<const MailboxModule*>(load_module("mogat_mailbox"));
  {
    // The bounds leave a slow start its time, and keep the clock from overflowing.
    const auto limit = deadline(std::clamp(timeout_seconds, 30.0, 1e6), EXIT_FAILURE,
                                "MPI did not start within --timeout: a rank may have died\n");
    state_->mailbox = module.open();
  }
  // An idle core is cheap, and an idle GPU is not.
  const bool has_gpu = std::ranges::any_of(devices, [](const auto& name) { return name != "cpu"; });
  if (state_->mailbox->rank() > 0 || has_gpu || ranks() <= kMostRanksWithTrainingCoordinator) {
    state_->worker.emplace(devices, std::move(prepare));
  }
  if (state_->mailbox->rank() > 0) work();
  for (int rank = 1; rank < ranks(); ++rank) state_->present.insert(rank);
}

Cluster::~Cluster() = default;

int Cluster::ranks() const { return state_->mailbox->ranks(); }

std::vector<int> Cluster::workers() const {
  std::vector<int> result(state_->present.begin(), state_->present.end());
  if (state_->worker) result.push_back(0);
  return result;
}

void Cluster::send(int rank, const Message& message) {
  state_->last_news = now();
  if (message.tag == Tag::kDismissal) state_->dismissed = true;
  if (rank == state_->mailbox->rank()) return state_->worker->receive(message);
  state_->mailbox->send(rank, message);
}

std::optional<Envelope> Cluster::receive() {
  if (state_->worker) {
    if (auto message = state_->worker->poll()) return Envelope{0, std::move(*message)};
  }
  auto envelope = state_->mailbox->receive();
  if (!envelope) return std::nullopt;
  state_->last_news = now();
  const auto tag = envelope->message.tag;
  if (tag == Tag::kFarewell || tag == Tag::kDeath) state_->present.erase(envelope->rank);
  return envelope;
}

void Cluster::wait() {
  Seconds sleep(sleep_after(now() - state_->last_news));
  if (state_->mailbox->in_transit()) sleep = std::min(sleep, Seconds(kLongestSleepInTransit));
  if (state_->worker) return state_->worker->wait(sleep);
  std::this_thread::sleep_for(sleep);
}

double Cluster::now() {
  return Seconds(std::chrono::steady_clock::now() - state_->started).count();
}

void Cluster::work() {
  // The coordinator decides when to stop, and needs an answer to tell a signal from a crash.
  catch_signal(SIGINT);
  catch_signal(SIGTERM);
  auto& worker = *state_->worker;
  // Dismissed ranks sleep here while rank 0 writes the results: MPI_Finalize would keep them busy.
  while (true) {
    wait();
    while (const auto envelope = state_->mailbox->receive()) {
      if (envelope->rank != 0) continue;
      if (envelope->message.tag == Tag::kDeath) quit(0);
      if (envelope->message.tag == Tag::kRelease) finalize(*state_->mailbox, 0);
      state_->last_news = now();
      worker.receive(envelope->message);
    }
    while (const auto message = worker.poll()) send(0, *message);
  }
}

void Cluster::leave(int status) {
  const auto wait_until = [&](const auto& done) {
    for (const double end = now() + kDismissalSeconds; !done() && now() < end;) {
      if (!receive()) wait();
    }
  };
  if (!state_->dismissed) {
    for (const int rank : workers()) send(rank, {Tag::kDismissal});
    wait_until([&] { return state_->present.empty(); });
  }
  while (receive()) {
  }
  std::cout.flush();
  // Nothing else ends a rank that hangs.
  if (!state_->present.empty()) state_->mailbox->abort_all(status);
  for (int rank = 1; rank < ranks(); ++rank) send(rank, {Tag::kRelease});
  wait_until([&] { return !state_->mailbox->in_transit(); });
  finalize(*state_->mailbox, status);
}

}  // namespace mogat::sweep
