#include "cli/progress_bar.hpp"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <iostream>

namespace mogat::cli {

constexpr std::string_view kClearLine = "\r\033[K";

ProgressBar::ProgressBar() : terminal_(::isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  if (terminal_ && drawn_ != start_) std::cerr << kClearLine;
}

void ProgressBar::update(std::size_t rows, std::optional<double> share) {
  const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
  auto text = std::format("{} rows, {:.0f} a second", rows, static_cast<double>(rows) / seconds);
  if (share > 0) {
    const double done = std::min(*share, 1.0);
    text = std::format("[{:<25}] {:3.0f}%  {}, {:.0f} s left",
                       std::string(static_cast<std::size_t>(25 * done), '#'), 100 * done, text,
                       seconds * (1 - done) / done);
  }
  update(text);
}

void ProgressBar::update(const std::string& text) {
  using namespace std::chrono_literals;
  const auto now = Clock::now();
  if (now - drawn_ < (terminal_ ? 200ms : 30'000ms)) return;
  drawn_ = now;
  std::cerr << (terminal_ ? std::string(kClearLine) + text : text + '\n');
}

}  // namespace mogat::cli
