#include "sweep/signals.hpp"

#include <atomic>
#include <csignal>

namespace mogat::sweep {
namespace {

std::atomic<int> caught = 0;

}  // namespace

void catch_signal(int signal) {
  struct sigaction action = {};
  action.sa_handler = [](int number) { caught = number; };
  action.sa_flags = static_cast<int>(SA_RESTART | (signal == SIGINT ? SA_RESETHAND : 0));
  sigaction(signal, &action, nullptr);
}

int caught_signal() { return caught; }

}  // namespace mogat::sweep
