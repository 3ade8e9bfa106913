#include "store/history.hpp"

#include <algorithm>
#include <fstream>
#include <ranges>

#include "core/error.hpp"
#include "core/file.hpp"
#include "store/json.hpp"

namespace mogat::store {
namespace {

// Networks had no `averaging` in the first journals, and trained as they do with it at 0.
void migrate(Event& event) {
  if (auto* end = std::get_if<Ended>(&event)) {
    auto& values = end->job.config.values;
    if (values.contains("patience")) values.try_emplace("averaging", 0.0);
  } else if (auto* began = std::get_if<Began>(&event)) {
    for (auto& [name, space, network] : began->study.models) {
      if (!space.contains("patience") || space.contains("averaging")) continue;
      space.hyperparameters.push_back({"averaging", 0.0, {0, 0.5}});
    }
  }
}

void begin(History& history, Began began) {
  std::vector<Table> tables;
  for (const auto& name : began.datasets) {
    auto table = std::ranges::find(began.tables, name, &Table::name);
    if (table == began.tables.end()) {
      table = std::ranges::find(history.tables, name, &Table::name);
      if (table == history.tables.end()) throw InputError("damaged: no table for " + name);
    }
    tables.push_back(std::move(*table));
  }
  history.tables = std::move(tables);
  history.study = std::move(began.study);
  history.runs.push_back(std::move(began.run));
  history.planned_jobs = began.planned_jobs;
  history.running.clear();
  std::erase_if(history.searched,
                [&](const auto& entry) { return entry.second.trials != history.study.trials; });
}

}  // namespace

void History::apply(Event event) {
  if (auto* began = std::get_if<Began>(&event)) {
    begin(*this, std::move(*began));
  } else if (const auto* start = std::get_if<Started>(&event)) {
    running[start->job] = start->rank;
  } else if (const auto* lost = std::get_if<Lost>(&event)) {
    running.erase(lost->job);
    auto& record = losses[lost->job];
    ++(lost->alone ? record.alone : record.in_company);
    record.last_cause = lost->cause;
  } else if (auto* end = std::get_if<Ended>(&event)) {
    auto key = end->job.key;
    running.erase(key);
    ended.emplace(std::move(key), std::move(*end));
  } else if (const auto* done = std::get_if<Searched>(&event)) {
    searched[done->search] = *done;
  }
}

const Table* History::table(const std::string& name) const {
  const auto found = std::ranges::find(tables, name, &Table::name);
  return found == tables.end() ? nullptr : &*found;
}

bool History::finished() const {
  std::size_t searches = 0;
  for (const auto& table : tables) searches += table.splits.size() * study.models.size();
  return searched.size() == searches;
}

std::vector<const Ended*> History::jobs() const {
  std::vector<const Ended*> result;
  for (const auto& [key, end] : ended) {
    const auto done = searched.find(key.search);
    if (done == searched.end() || !std::ranges::contains(done->second.superseded, key)) {
      result.push_back(&end);
    }
  }
  return result;
}

Leaders History::leaders() const {
  const auto loss = [](const Ended* end) { return end->job.outcome.valid_rmse; };
  Leaders result;
  for (const auto* end : jobs()) {
    const auto& [key, config, outcome] = end->job;
    if (outcome.failed() || key.max_epochs != study.epochs) continue;
    auto& best = result[key.search];
    best.insert(std::ranges::upper_bound(best, outcome.valid_rmse, {}, loss), end);
    if (best.size() > kEnsembleSize) best.pop_back();
  }
  return result;
}

Replay replay(const std::filesystem::path& journal) {
  std::ifstream file(journal, std::ios::binary);
  if (!file) throw InputError("cannot read " + journal.string());
  Replay result;
  std::string line;
  // A line is whole only with its newline, which is written last.
  for (std::int64_t number = 1; std::getline(file, line) && !file.eof(); ++number) {
    try {
      auto event = decode<Event>(line);
      migrate(event);
      result.history.apply(std::move(event));
    } catch (const InputError& error) {
      // A power cut can leave zeros in place of the blocks that were not yet synced.
      if (number > 1 && line.contains('\0') && file.peek() == EOF) break;
      throw InputError(journal.string() + ":" + std::to_string(number) + ": " + error.what());
    }
    result.whole_bytes += line.size() + 1;
  }
  if (file.bad()) throw StorageError("cannot read " + journal.string());
  return result;
}

History read_history(const std::filesystem::path& folder) {
  if (std::filesystem::is_regular_file(folder / kJournalFile)) {
    auto history = replay(folder / kJournalFile).history;
    if (!history.runs.empty()) return history;
  }
  throw InputError(folder.string() + " holds no study: name the --out folder of mogat-sweep");
}

}  // namespace mogat::store
