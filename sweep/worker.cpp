#include "sweep/worker.hpp"

#include <pthread.h>

#include <cmath>
#include <ctime>
#include <thread>
#include <utility>

#include "core/error.hpp"

namespace mogat::sweep {
namespace {

double read_clock(clockid_t clock = CLOCK_MONOTONIC) {
  timespec time{};
  clock_gettime(clock, &time);
  return time.tv_sec + time.tv_nsec * 1e-9;
}

// Tells a slow job from a hung one, with no guess at how long an epoch should take. A job is alive
// while its thread computes, unless its epoch has lasted far longer than any before it.
class Vitals {
 public:
  void epoch_ended() {
    const double now = read_clock();
    longest_epoch_ = std::max(longest_epoch_, now - epoch_began_);
    epoch_began_ = now;
  }

  // True at most once an interval.
  bool pulse(std::thread& thread, double interval) {
    const double now = read_clock();
    if (now - checked_ < interval) return false;
    checked_ = now;
    clockid_t clock{};
    pthread_getcpuclockid(thread.native_handle(), &clock);
    const double before = std::exchange(computed_, read_clock(clock));
    const bool stalled = longest_epoch_ > 0 && now - epoch_began_ > interval + 20 * longest_epoch_;
    return computed_ > before && !stalled;
  }

 private:
  double epoch_began_ = read_clock();
  double longest_epoch_ = 0;
  double checked_ = epoch_began_;
  double computed_ = 0;
};

std::string describe(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) return "out of memory";
  // LibTorch follows its message with a stack trace.
  const std::string_view text = error.what();
  const auto line = text.substr(0, text.find('\n'));
  return line.empty() ? "failed without a message" : std::string(line);
}

}  // namespace

struct Worker::Slot {
  std::string device;
  std::optional<Assignment> assignment;
  Vitals vitals;
  std::thread thread;
};

struct Worker::Dataset {
  std::string bytes;
  std::mutex mutex;
  Fit fit;
};

Worker::Worker(const std::vector<std::string>& devices, Prepare prepare)
    : prepare_(std::move(prepare)), outbox_{Message::of(Hello{devices})} {
  for (const auto& device : devices) {
    auto& slot = *slots_.emplace_back(std::make_unique<Slot>(device));
    slot.thread = std::thread([this, &slot] { serve(slot); });
  }
}

Worker::~Worker() {
  receive({Tag::kDismissal});
  for (auto& slot : slots_) slot->thread.join();
}

void Worker::receive(const Message& message) {
  const std::scoped_lock lock(mutex_);
  if (message.tag == Tag::kData) {
    auto [name, bytes] = message.as<Data>();
    datasets_.emplace(name, std::make_unique<Dataset>(std::move(bytes)));
  } else if (message.tag == Tag::kAssignment) {
    auto assignment = message.as<Assignment>();
    auto& slot = *slots_.at(assignment.slot);
    slot.assignment = std::move(assignment);
    slot.vitals = {};
  } else if (message.tag == Tag::kDismissal) {
    dismissed_ = true;
    outbox_.push_back({Tag::kFarewell});
  }
  assigned_.notify_all();
}

std::optional<Message> Worker::poll() {
  const std::scoped_lock lock(mutex_);
  if (!outbox_.empty()) {
    auto message = std::move(outbox_.front());
    outbox_.pop_front();
    return message;
  }
  if (dismissed_) return std::nullopt;
  for (auto& slot : slots_) {
    if (slot->assignment && slot->vitals.pulse(slot->thread, slot->assignment->pulse_seconds)) {
      return Message::of(Pulse{slot->assignment->slot});
    }
  }
  return std::nullopt;
}

void Worker::wait(std::chrono::duration<double> longest) {
  std::unique_lock lock(mutex_);
  posted_.wait_for(lock, longest, [&] { return !outbox_.empty(); });
}

void Worker::serve(Slot& slot) {
  std::unique_lock lock(mutex_);
  while (true) {
    assigned_.wait(lock, [&] { return dismissed_ || slot.assignment; });
    if (dismissed_) return;
    const auto assignment = *slot.assignment;
    auto& dataset = *datasets_.at(assignment.job.search.dataset);
    lock.unlock();
    auto message = Message::of(run(slot, assignment, dataset));
    lock.lock();
    // A job that was called off has not failed.
    if (dismissed_) return;
    slot.assignment.reset();
    outbox_.push_back(std::move(message));
    posted_.notify_one();
  }
}

Result Worker::run(Slot& slot, const Assignment& assignment, Dataset& dataset) {
  const double began = read_clock();
  int epochs = 0;
  Result result;
  try {
    if (const std::scoped_lock lock(dataset.mutex); !dataset.fit) {
      dataset.fit = prepare_(dataset.bytes);
      std::string().swap(dataset.bytes);
    }
    result = dataset.fit(assignment, slot.device, [&] {
      ++epochs;
      const std::scoped_lock lock(mutex_);
      if (dismissed_) throw TrialError("called off");
      slot.vitals.epoch_ended();
    });
    if (!std::isfinite(result.outcome.valid_rmse)) {
      throw TrialError("the validation error is not finite");
    }
  } catch (const std::exception& error) {
    result = {.outcome = {.failure = describe(error), .epochs = epochs, .device = slot.device}};
  }
  result.slot = assignment.slot;
  result.outcome.seconds = read_clock() - began;
  return result;
}

}  // namespace mogat::sweep
