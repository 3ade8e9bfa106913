#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

#include "sweep/protocol.hpp"

namespace mogat::sweep {

// What becomes of a job on a simulated worker.
struct Fate {
  enum class End { kResult, kDeath, kSilence };

  double seconds = 1;
  End end = End::kResult;
  store::Outcome outcome;
  store::Predictions predictions;
  std::size_t weight_bytes = 1;
};

// Workers that take no real time, for the real coordinator to drive.
class Simulation : public Link {
 public:
  struct Settings {
    int workers = 1;
    int slots = 1;
    bool charge_real_time = false;  // the coordinator's own computing and writing move the clock
    double message_seconds = 0;     // of the coordinator's time, for each message in or out
    double byte_seconds = 0;
  };

  Simulation(const Settings& settings, std::function<Fate(const Assignment&)> fate)
      : settings_(settings), fate_(std::move(fate)) {
    const auto hello = Message::of(Hello{std::vector<std::string>(settings.slots, "cpu")});
    for (int rank = 1; rank <= settings.workers; ++rank) post(0, rank, hello);
  }

  std::vector<int> workers() const override {
    std::vector<int> ranks(settings_.workers);
    std::ranges::iota(ranks, 1);
    return ranks;
  }

  void send(int rank, const Message& message) override {
    charge(message);
    if (message.tag == Tag::kDismissal) post(now(), rank, {Tag::kFarewell});
    if (message.tag == Tag::kAssignment) start(rank, message.as<Assignment>());
  }

  std::optional<Envelope> receive() override {
    while (!events_.empty() && events_.begin()->first <= now()) {
      const auto event = std::move(events_.extract(events_.begin()).mapped());
      if (dead_.contains(event.rank)) continue;
      auto message = event.make();
      if (message.tag == Tag::kDeath) dead_.insert(event.rank);
      charge(message);
      return Envelope{event.rank, std::move(message)};
    }
    return std::nullopt;
  }

  void wait() override { slept_ += sleep_after(now() - last_news_); }

  double now() override {
    const std::chrono::duration<double> real = std::chrono::steady_clock::now() - began_;
    return slept_ + charged_ + (settings_.charge_real_time ? real.count() : 0);
  }

  double coordinator_seconds() { return now() - slept_; }
  double job_seconds() const { return job_seconds_; }

 private:
  struct Event {
    int rank;
    std::function<Message()> make;  // late, so that weights on their way take no memory
  };

  void post(double time, int rank, const Message& message) {
    events_.emplace(time, Event{rank, [message] { return message; }});
  }

  void charge(const Message& message) {
    charged_ += settings_.message_seconds +
                settings_.byte_seconds * static_cast<double>(message.bytes->size());
    last_news_ = now();
  }

  void start(int rank, const Assignment& job) {
    auto fate = fate_(job);
    const double began = now();
    job_seconds_ += fate.seconds;
    for (int pulse = 1; pulse * job.pulse_seconds < fate.seconds; ++pulse) {
      post(began + pulse * job.pulse_seconds, rank, Message::of(Pulse{job.slot}));
    }
    if (fate.end == Fate::End::kDeath) post(began + fate.seconds, rank, {Tag::kDeath});
    if (fate.end != Fate::End::kResult) return;
    fate.outcome.seconds = fate.seconds;
    const auto bytes = fate.outcome.valid_rmse <= job.bar ? fate.weight_bytes : 0;
    const auto result = [fate, bytes, slot = job.slot] {
      return Message::of(Result{slot, fate.outcome, fate.predictions, std::string(bytes, 'w')});
    };
    events_.emplace(began + fate.seconds, Event{rank, result});
  }

  Settings settings_;
  std::function<Fate(const Assignment&)> fate_;
  std::multimap<double, Event> events_;
  std::set<int> dead_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  double slept_ = 0;
  double charged_ = 0;
  double last_news_ = 0;
  double job_seconds_ = 0;
};

}  // namespace mogat::sweep
