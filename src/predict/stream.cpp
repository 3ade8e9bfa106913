#include "predict/stream.hpp"

#include <algorithm>
#include <condition_variable>
#include <exception>
#include <map>
#include <mutex>

#include "core/error.hpp"
#include "core/parallel.hpp"

namespace mogat::predict {
namespace {

// Large chunks share more atom environments. The first are small, so that a short file still
// reaches every thread.
constexpr std::size_t kFirstChunkRows = 64;
constexpr std::size_t kChunkRows = 2048;
constexpr std::size_t kChunkBytes = 1 << 20;

class Pipeline {
 public:
  Pipeline(table::Table& table, const Consume& consume, std::size_t backlog)
      : table_(table), consume_(consume), backlog_(backlog) {}

  void work(const ChunkPredictor& predict) {
    try {
      while (auto task = take()) finish(*task, predict(std::move(task->rows)));
    } catch (...) {
      const std::scoped_lock lock(writing_);
      failed_ = true;
      room_.notify_all();
      throw;
    }
  }

  std::exception_ptr fault;  // of the input

 private:
  struct Task {
    std::size_t index;
    std::vector<table::Row> rows;
    std::optional<double> progress;
  };

  std::optional<Task> take() {
    const std::scoped_lock lock(reading_);
    {
      std::unique_lock turn(writing_);
      room_.wait(turn, [&] { return failed_ || taken_ < written_ + backlog_; });
      if (failed_) return std::nullopt;
    }
    Task task{.index = taken_};
    const auto wanted = std::min(kChunkRows, kFirstChunkRows * (taken_ + 1));
    try {
      for (std::size_t bytes = 0; !ended_ && task.rows.size() < wanted && bytes < kChunkBytes;) {
        table::Row row;
        ended_ = !table_.next(row);
        if (ended_) break;
        for (const auto& cell : row.cells) bytes += cell.size() + 1;
        task.rows.push_back(std::move(row));
      }
    } catch (const InputError&) {
      fault = std::current_exception();
      ended_ = true;
    }
    if (task.rows.empty()) return std::nullopt;
    task.progress = table_.progress();
    ++taken_;
    return task;
  }

  void finish(const Task& task, PredictedChunk chunk) {
    const std::scoped_lock lock(writing_);
    waiting_[task.index] = {std::move(chunk), task.progress};
    while (const auto next = waiting_.extract(written_)) {
      consume_(next.mapped().first, next.mapped().second);
      ++written_;
    }
    room_.notify_all();
  }

  std::mutex reading_;
  table::Table& table_;
  std::size_t taken_ = 0;
  bool ended_ = false;

  std::mutex writing_;
  std::condition_variable room_;
  const Consume& consume_;
  std::size_t backlog_;
  std::map<std::size_t, std::pair<PredictedChunk, std::optional<double>>> waiting_;
  std::size_t written_ = 0;
  bool failed_ = false;
};

}  // namespace

void stream(table::Table& table, const ChunkPredictor& predict, int threads,
            const Consume& consume) {
  Pipeline pipeline(table, consume, 2 * static_cast<std::size_t>(threads));
  parallel_for(threads, threads, [&](std::size_t) { pipeline.work(predict); });
  if (pipeline.fault) std::rethrow_exception(pipeline.fault);
}

}  // namespace mogat::predict
