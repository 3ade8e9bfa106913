#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "sweep/search.hpp"

namespace mogat::sweep {

struct SlotId {
  int rank = 0;
  int slot = 0;

  auto operator<=>(const SlotId&) const = default;
};

// Which of the workers' slots are free, and what the others are running.
class Roster {
 public:
  explicit Roster(const std::vector<int>& ranks) : awaited_(ranks.begin(), ranks.end()) {}

  void enrol(int rank, int slots);
  // Ranks that have not said hello by now are no longer counted on.
  void stop_awaiting() { awaited_.clear(); }

  // Rank 0 comes last.
  std::optional<SlotId> free_slot() const;
  void assign(SlotId slot, Job job, double now);
  void note_pulse(SlotId slot, double now);
  // Frees the slot. Nothing, if it had been given up.
  std::optional<Job> complete(SlotId slot);

  // Both give slots up for good, and return their jobs.
  std::vector<Job> remove_rank(int rank);
  std::vector<std::pair<SlotId, Job>> remove_silent(double since);

  std::size_t running() const { return busy_.size(); }
  std::size_t slots() const { return busy_.size() + free_.size(); }
  bool empty() const { return slots() == 0 && awaited_.empty(); }
  bool only_rank_zero() const;

 private:
  struct Busy {
    Job job;
    double last_heard;
  };

  std::set<int> awaited_;
  std::set<SlotId> free_;
  std::map<SlotId, Busy> busy_;
};

}  // namespace mogat::sweep
