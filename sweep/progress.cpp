#include "sweep/progress.hpp"

#include <cmath>
#include <format>

namespace mogat::sweep {

std::string format_duration(double seconds) {
  if (seconds < 99.5) return std::format("{:.0f}s", seconds);
  const auto minutes = std::llround(seconds / 60);
  if (minutes < 100) return std::format("{}m", minutes);
  return std::format("{}h{:02}m", minutes / 60, minutes % 60);
}

std::string describe(const store::JobKey& job) {
  const auto& [dataset, model, split] = job.search;
  return std::format("{}, {}, split {}, trial {}", dataset, model, split, job.trial);
}

Progress::Progress(const store::History& history) : planned_(history.planned_jobs) {
  for (const auto* end : history.jobs()) count(end->job);
}

void Progress::record(const store::FinishedJob& job, double work) {
  count(job);
  if (job.outcome.failed()) return;
  for (auto* pace : {&overall_, &paces_[{job.key.search.dataset, job.key.search.model}]}) {
    pace->work += work;
    pace->seconds += job.outcome.seconds;
  }
}

void Progress::count(const store::FinishedJob& job) {
  ++done_;
  if (job.outcome.failed()) {
    ++failed_;
    return;
  }
  const Best entry{job.outcome.valid_rmse, job.key.search.model};
  auto& best = best_.try_emplace(job.key.search.dataset, entry).first->second;
  if (entry.valid_rmse < best.valid_rmse) best = entry;
}

std::string Progress::line(const std::map<Group, double>& work_left, std::size_t slots) const {
  auto text = std::format("{}/{} jobs", done_, std::max(done_, planned_));
  if (failed_ > 0) text += std::format(", {} failed", failed_);
  const char* separator = " | best validation RMSE: ";
  for (const auto& [dataset, best] : best_) {
    text += std::format("{}{} {:.4g} ({})", separator, dataset, best.valid_rmse, best.model);
    separator = ", ";
  }
  if (overall_.work == 0 || work_left.empty() || slots == 0) return text;
  double seconds = 0;
  for (const auto& [group, work] : work_left) {
    const auto& pace = paces_.contains(group) ? paces_.at(group) : overall_;
    seconds += work * pace.seconds / pace.work;
  }
  return text + " | about " + format_duration(seconds / slots) + " left";
}

}  // namespace mogat::sweep
