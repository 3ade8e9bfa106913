#include "sweep/coordinator.hpp"

#include <algorithm>
#include <csignal>
#include <deque>
#include <ostream>
#include <set>

#include "core/error.hpp"
#include "sweep/extension.hpp"
#include "sweep/progress.hpp"
#include "sweep/roster.hpp"
#include "sweep/signals.hpp"

namespace mogat::sweep {
namespace {

// Jobs that end within this time of a sync share the next one.
constexpr double kSyncSeconds = 0.02;
// mpirun follows SIGTERM with SIGKILL after half a second.
constexpr double kGraceAfterSigterm = 0.25;
constexpr double kGrace = 10;

store::Began beginning(const Sweep& sweep, const store::History& history) {
  store::Began began{.study = sweep.study,
                     .run = sweep.run,
                     .planned_jobs = planned_jobs(sweep.study, sweep.tables)};
  for (const auto& table : sweep.tables) {
    began.datasets.push_back(table.name);
    const auto* known = history.table(table.name);
    if (known == nullptr || known->splits != table.splits || known->rows != table.rows) {
      began.tables.push_back(table);
    }
  }
  return began;
}

class Coordinator {
 public:
  Coordinator(const Sweep& sweep, store::Journal& journal, Link& link, std::ostream& log)
      : sweep_(sweep),
        journal_(journal),
        link_(link),
        log_(log),
        schedule_(sweep.study, sweep.tables, journal.history().ended, sweep.estimate),
        roster_(link.workers()),
        progress_(journal.history()),
        last_round_(link.now()) {
    for (const int rank : link.workers()) present_.insert(rank);
  }

  std::optional<Stop> run() {
    note_decisions();
    std::optional<Stop> reason;
    while (true) {
      const bool news = read_messages();
      keep_watch();
      if (journal_.uncommitted() && link_.now() - last_sync_ >= kSyncSeconds) commit();
      reason = reason_to_stop();
      if (!reason) dispatch();
      if (reason || schedule_.done()) break;
      show_progress();
      if (!news) link_.wait();
    }
    commit();
    if (dismiss()) reason = Stop{"a worker died, and mpirun ended the others", /*passing=*/true};
    log_ << progress_.line({}, 0) << '\n';
    return schedule_.done() ? std::nullopt : reason;
  }

 private:
  std::optional<Stop> reason_to_stop() {
    if (caught_signal() == SIGUSR1) {
      if (!finished_any_) return Stop{"the time limit came before any job had ended"};
      return Stop{"the time limit is near", /*passing=*/true};
    }
    if (caught_signal() != 0) return Stop{"interrupted"};
    if (link_.now() >= sweep_.max_seconds) return Stop{"--max-time was reached"};
    if (roster_.empty()) return Stop{"no worker is left", /*passing=*/true};
    return std::nullopt;
  }

  bool read_messages() {
    bool news = false;
    while (const auto envelope = link_.receive()) {
      news = true;
      const auto& [rank, message] = *envelope;
      if (!present_.contains(rank)) continue;
      if (message.tag == Tag::kHello) {
        roster_.enrol(rank, static_cast<int>(message.as<Hello>().devices.size()));
      } else if (message.tag == Tag::kPulse) {
        roster_.note_pulse({rank, message.as<Pulse>().slot}, watched_);
      } else if (message.tag == Tag::kResult) {
        auto result = message.as<Result>();
        result.outcome.rank = rank;
        if (auto job = roster_.complete({rank, result.slot})) finish(std::move(*job), result);
      } else if (message.tag == Tag::kFarewell) {
        present_.erase(rank);
      } else if (message.tag == Tag::kDeath) {
        present_.erase(rank);
        bury(rank);
      }
    }
    return news;
  }

  void finish(Job job, const Result& result) {
    if (isolated_ == job.key) isolated_.reset();
    finished_any_ = true;
    if (result.outcome.failed()) {
      log_ << describe(job.key) << " failed: " << result.outcome.failure << '\n';
    }
    schedule_.record(job, result.outcome);
    const double work = schedule_.work(job);
    const bool leads = schedule_.search(job.key.search).holds_weights(job.key);
    store::FinishedJob finished{std::move(job.key), std::move(job.config), result.outcome};
    progress_.record(finished, work);
    journal_.end(std::move(finished), result.predictions,
                 leads ? result.weights : std::string_view());
    note_decisions();
  }

  void note_decisions() {
    for (const auto& job : schedule_.take_beaten()) journal_.discard_weights(job);
    for (auto& searched : schedule_.take_finished()) {
      if (journal_.history().searched.contains(searched.search)) continue;
      journal_.finish_search(std::move(searched));
    }
  }

  void commit() {
    journal_.commit();
    last_sync_ = link_.now();
  }

  // Silence is timed on a clock that stops with this process, so that a suspended job or a stalled
  // disk does not make every worker seem hung.
  void keep_watch() {
    const double step = sweep_.timeout_seconds / 10;
    const double now = link_.now();
    watched_ += std::min(now - std::exchange(last_round_, now), step);
    if (watched_ - last_check_ < step) return;
    last_check_ = watched_;
    if (watched_ > sweep_.timeout_seconds) roster_.stop_awaiting();
    for (auto& [slot, job] : roster_.remove_silent(watched_ - sweep_.timeout_seconds)) {
      lose(std::move(job), "rank " + std::to_string(slot.rank) + " hung", /*alone=*/true);
    }
  }

  void bury(int rank) {
    auto jobs = roster_.remove_rank(rank);
    for (auto& job : jobs) {
      lose(std::move(job), "rank " + std::to_string(rank) + " died", jobs.size() == 1);
    }
  }

  void lose(Job job, const std::string& cause, bool alone) {
    if (isolated_ == job.key) isolated_.reset();
    log_ << cause << " during " << describe(job.key) << '\n';
    journal_.lose({job.key, cause, alone});
    suspect(std::move(job));
  }

  // For a job that has been lost before.
  void suspect(Job job) {
    const auto& losses = journal_.history().losses.at(job.key);
    if (losses.alone < kMostLosses) return suspects_.push_back(std::move(job));
    const auto failure =
        "lost its worker " + std::to_string(kMostLosses) + " times; last, " + losses.last_cause;
    finish(std::move(job), {.outcome = {.failure = failure, .rank = -1}});
  }

  void dispatch() {
    while (!isolated_) {
      const auto slot = roster_.free_slot();
      if (!slot) return;
      if (!suspects_.empty()) {
        // Lost too often in company: only a run by itself can clear or convict it.
        const auto& key = suspects_.front().key;
        const bool isolate = journal_.history().losses.at(key).in_company >= kMostLosses;
        const bool spare = slot->rank != 0 || roster_.only_rank_zero();
        if (isolate && (roster_.running() > 0 || !spare)) return;
        if (spare) {
          if (isolate) isolated_ = key;
          // The jobs that have ended must not share the blame.
          if (journal_.uncommitted()) commit();
          start(*slot, std::move(suspects_.front()));
          suspects_.pop_front();
          continue;
        }
      }
      auto job = schedule_.next();
      if (!job) return;
      if (journal_.history().losses.contains(job->key)) {
        suspect(std::move(*job));
      } else {
        start(*slot, std::move(*job));
      }
    }
  }

  void start(SlotId slot, Job job) {
    const auto& search = job.key.search;
    journal_.start(job.key, slot.rank);
    if (supplied_.emplace(slot.rank, search.dataset).second) {
      link_.send(slot.rank, sweep_.data.at(search.dataset));
    }
    link_.send(slot.rank, Message::of(Assignment{.slot = slot.slot,
                                                 .job = job.key,
                                                 .config = job.config.assignments(),
                                                 .seed = fit_seed(sweep_.study.seed, job.key),
                                                 .bar = schedule_.search(search).bar(job.key),
                                                 .pulse_seconds = sweep_.timeout_seconds / 5}));
    roster_.assign(slot, std::move(job), watched_);
  }

  // Often at first, and once a minute in a long run.
  void show_progress() {
    const double now = link_.now();
    if (now < next_line_) return;
    next_line_ = now + std::clamp(now / 10, 2.0, 60.0);
    auto line = progress_.line(schedule_.work_left(), roster_.slots());
    if (line != last_line_) log_ << line << '\n';
    last_line_ = std::move(line);
  }

  // An mpirun that does not tolerate faults answers a rank's death as it does Ctrl-C, with SIGTERM
  // to all. The rank that fails to say farewell tells the two apart. Returns whether one did.
  bool dismiss() {
    const bool terminated = caught_signal() == SIGTERM;
    const double grace = terminated ? kGraceAfterSigterm : std::min(kGrace, sweep_.timeout_seconds);
    for (const int rank : present_) link_.send(rank, {Tag::kDismissal});
    for (const double end = link_.now() + grace; !present_.empty() && link_.now() < end;) {
      if (!read_messages()) link_.wait();
    }
    if (terminated) {
      for (const int rank : present_) bury(rank);
    }
    if (journal_.uncommitted()) commit();
    return terminated && !present_.empty();
  }

  const Sweep& sweep_;
  store::Journal& journal_;
  Link& link_;
  std::ostream& log_;
  Schedule schedule_;
  Roster roster_;
  Progress progress_;

  std::set<int> present_;
  std::set<std::pair<int, std::string>> supplied_;  // rank and dataset
  std::deque<Job> suspects_;
  std::optional<JobKey> isolated_;
  bool finished_any_ = false;

  double last_round_;
  double watched_ = 0;
  double last_check_ = 0;
  double last_sync_ = 0;
  double next_line_ = 0;
  std::string last_line_;
};

}  // namespace

std::int64_t planned_jobs(const store::Study& study, const std::vector<store::Table>& tables) {
  std::int64_t jobs = 0;
  for (const auto& table : tables) {
    for (const auto& model : study.models) {
      jobs += std::ssize(table.splits) * Plan(study, model).total_jobs();
    }
  }
  return jobs;
}

void check_resumable(const Sweep& sweep, const store::History& history) {
  const auto found = differences(history, sweep.study, sweep.tables);
  if (found.empty()) return;
  throw InputError("the folder holds another study:\n  " + join(found, "\n  ") +
                   "\nRestore its settings, or choose another --out. It was last run as:\n  " +
                   history.runs.back().command);
}

std::optional<Stop> coordinate(const Sweep& sweep, store::Journal& journal, Link& link,
                               std::ostream& log) {
  check_resumable(sweep, journal.history());
  std::optional<Stop> reason;
  try {
    journal.begin(beginning(sweep, journal.history()));
    reason = Coordinator(sweep, journal, link, log).run();
  } catch (const StorageError& error) {
    reason = Stop{error.what()};
  }
  journal.close();
  return reason;
}

}  // namespace mogat::sweep
