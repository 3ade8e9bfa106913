#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "sweep/protocol.hpp"

namespace mogat::sweep {

// Runs a job on one dataset, and calls `on_epoch` after each epoch, which may throw to end it.
// What it throws is recorded as the job's failure. Slots call it from several threads at once.
using Fit = std::function<Result(const Assignment& assignment, const std::string& device,
                                 const std::function<void()>& on_epoch)>;
// Unpacks the bytes that the coordinator was given for a dataset.
using Prepare = std::function<Fit(std::string_view dataset)>;

// Runs jobs on a thread for each slot, so that its owner's thread is always free to answer.
class Worker {
 public:
  Worker(const std::vector<std::string>& devices, Prepare prepare);
  // Waits for the running jobs to reach the end of an epoch.
  ~Worker();

  void receive(const Message& message);
  // The next message for the coordinator.
  std::optional<Message> poll();
  // Returns early when a job ends.
  void wait(std::chrono::duration<double> longest);

 private:
  struct Slot;
  struct Dataset;

  void serve(Slot& slot);
  Result run(Slot& slot, const Assignment& assignment, Dataset& dataset);

  Prepare prepare_;
  std::mutex mutex_;
  std::condition_variable assigned_;
  std::condition_variable posted_;
  std::map<std::string, std::unique_ptr<Dataset>> datasets_;
  std::deque<Message> outbox_;
  bool dismissed_ = false;
  std::vector<std::unique_ptr<Slot>> slots_;
};

}  // namespace mogat::sweep
