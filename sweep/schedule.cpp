#include "sweep/schedule.hpp"

#include <algorithm>

namespace mogat::sweep {

Schedule::Schedule(const store::Study& study, const std::vector<store::Table>& tables,
                   const EndedJobs& ended, Estimate estimate)
    : trials_(study.trials), estimate_(std::move(estimate)) {
  for (const auto& table : tables) {
    for (const auto& model : study.models) {
      for (int split = 0; split < std::ssize(table.splits); ++split) {
        const SearchKey key{table.name, model.name, split};
        Entry entry{Search(study, model, key, ended), estimate_(key, model.space.configure())};
        ++unfinished_;
        advance(key, searches_.emplace(key, std::move(entry)).first->second);
      }
    }
  }
}

std::optional<Job> Schedule::next() {
  if (heap_.empty()) return std::nullopt;
  std::ranges::pop_heap(heap_, std::less());
  auto job = std::move(heap_.back().job);
  heap_.pop_back();
  return job;
}

void Schedule::record(const Job& job, const store::Outcome& outcome) {
  auto& entry = searches_.at(job.key.search);
  entry.released_work -= work(job);
  entry.search.record(job.key, outcome);
  advance(job.key.search, entry);
}

void Schedule::advance(const SearchKey& key, Entry& entry) {
  auto& [search, default_epoch, released_work] = entry;
  for (auto& job : search.release()) {
    const double own = work(job);
    released_work += own;
    const double priority = own + default_epoch * search.epochs_after(job.key);
    heap_.push_back({priority, std::move(job)});
    std::ranges::push_heap(heap_, std::less());
  }
  for (auto& job : search.take_beaten()) beaten_.push_back(std::move(job));
  if (search.finished()) {
    finished_.push_back({key, trials_, search.superseded()});
    --unfinished_;
  }
}

double Schedule::work(const Job& job) const {
  return estimate_(job.key.search, job.config) * job.key.max_epochs;
}

std::map<Group, double> Schedule::work_left() const {
  std::map<Group, double> left;
  for (const auto& [key, entry] : searches_) {
    if (entry.search.finished()) continue;
    left[{key.dataset, key.model}] +=
        entry.released_work + entry.default_epoch * entry.search.unreleased_epochs();
  }
  return left;
}

}  // namespace mogat::sweep
