#include "sweep/roster.hpp"

namespace mogat::sweep {

void Roster::enrol(int rank, int slots) {
  awaited_.erase(rank);
  for (int slot = 0; slot < slots; ++slot) free_.insert({rank, slot});
}

std::optional<SlotId> Roster::free_slot() const {
  if (free_.empty()) return std::nullopt;
  return *free_.rbegin();
}

void Roster::assign(SlotId slot, Job job, double now) {
  free_.erase(slot);
  busy_.emplace(slot, Busy{std::move(job), now});
}

void Roster::note_pulse(SlotId slot, double now) {
  if (const auto busy = busy_.find(slot); busy != busy_.end()) busy->second.last_heard = now;
}

std::optional<Job> Roster::complete(SlotId slot) {
  auto node = busy_.extract(slot);
  if (!node) return std::nullopt;
  free_.insert(slot);
  return std::move(node.mapped().job);
}

std::vector<Job> Roster::remove_rank(int rank) {
  awaited_.erase(rank);
  free_.erase(free_.lower_bound({rank}), free_.lower_bound({rank + 1}));
  const auto begin = busy_.lower_bound({rank});
  const auto end = busy_.lower_bound({rank + 1});
  std::vector<Job> jobs;
  for (auto busy = begin; busy != end; ++busy) jobs.push_back(std::move(busy->second.job));
  busy_.erase(begin, end);
  return jobs;
}

std::vector<std::pair<SlotId, Job>> Roster::remove_silent(double since) {
  std::vector<std::pair<SlotId, Job>> jobs;
  for (const auto& [slot, busy] : busy_) {
    if (busy.last_heard < since) jobs.emplace_back(slot, busy.job);
  }
  for (const auto& [slot, job] : jobs) busy_.erase(slot);
  return jobs;
}

bool Roster::only_rank_zero() const {
  return awaited_.upper_bound(0) == awaited_.end() && free_.lower_bound({1}) == free_.end() &&
         busy_.lower_bound({1}) == busy_.end();
}

}  // namespace mogat::sweep
