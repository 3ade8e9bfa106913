#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>

namespace mogat::cli {

// On standard error: redrawn in place on a terminal, and a line every half minute in a log.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(std::size_t rows, std::optional<double> share);
  // For work whose length is not known.
  void update(const std::string& text);

 private:
  using Clock = std::chrono::steady_clock;

  bool terminal_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_ = start_;
};

}  // namespace mogat::cli
