#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/archive.hpp"
#include "store/job.hpp"
#include "store/journal.hpp"

// What the coordinator and its workers say to each other.
namespace mogat::sweep {

enum class Tag {
  // To a worker
  kData,
  kAssignment,
  kDismissal,
  kRelease,  // rank 0 is about to leave MPI
  // To the coordinator
  kHello,
  kPulse,
  kResult,
  kFarewell,
  kDeath,  // from the transport, on behalf of a rank that died
};

// Sent to a worker once, before its first job on the dataset.
struct Data {
  static constexpr Tag kTag = Tag::kData;
  std::string dataset;
  std::string bytes;

  static void fields(auto& self, auto& archive) { archive(self.dataset, self.bytes); }
};

struct Assignment {
  static constexpr Tag kTag = Tag::kAssignment;
  int slot = 0;
  store::JobKey job;
  std::vector<std::string> config;  // KEY=VALUE
  std::uint64_t seed = 0;
  double bar = 0;  // the weights are wanted if the validation RMSE is no higher
  double pulse_seconds = 0;

  static void fields(auto& self, auto& archive) {
    archive(self.slot, self.job, self.config, self.seed, self.bar, self.pulse_seconds);
  }
};

struct Hello {
  static constexpr Tag kTag = Tag::kHello;
  std::vector<std::string> devices;  // one a slot, and each slot runs one job at a time

  static void fields(auto& self, auto& archive) { archive(self.devices); }
};

// The slot's job is getting on.
struct Pulse {
  static constexpr Tag kTag = Tag::kPulse;
  int slot = 0;

  static void fields(auto& self, auto& archive) { archive(self.slot); }
};

struct Result {
  static constexpr Tag kTag = Tag::kResult;
  int slot = 0;
  store::Outcome outcome;
  store::Predictions predictions;
  std::string weights;

  static void fields(auto& self, auto& archive) {
    archive(self.slot, self.outcome, self.predictions, self.weights);
  }
};

struct Message {
  Tag tag;
  // Shared, so that a dataset on its way to thousands of ranks is held once.
  std::shared_ptr<const std::string> bytes = std::make_shared<const std::string>();

  template <class Body>
  static Message of(const Body& body) {
    return {Body::kTag, std::make_shared<const std::string>(to_bytes(body))};
  }
  template <class Body>
  Body as() const {
    return from_bytes<Body>(*bytes);
  }
};

// MPI counts a message's bytes in an int.
inline constexpr std::size_t kLargestMessage = (std::size_t{1} << 31) - 1;

struct Envelope {
  int rank;
  Message message;
};

// How long a rank sleeps between looks for a message. Quick jobs are answered quickly, and an idle
// rank costs next to nothing.
inline double sleep_after(double seconds_without_news) {
  return std::clamp(seconds_without_news / 16, 20e-6, 0.02);
}

// The coordinator's view of the world: MPI, or a simulation. No call waits for a worker.
class Link {
 public:
  virtual ~Link() = default;

  // Those that will say hello.
  virtual std::vector<int> workers() const = 0;
  // Messages to one rank arrive in order.
  virtual void send(int rank, const Message& message) = 0;
  virtual std::optional<Envelope> receive() = 0;
  // Returns soon after a message arrives, and within a fraction of a second anyway.
  virtual void wait() = 0;
  // Seconds since the program started.
  virtual double now() = 0;
};

}  // namespace mogat::sweep
