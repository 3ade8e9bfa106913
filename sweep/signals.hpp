#pragma once

namespace mogat::sweep {

// From now on the signal only sets a flag. A second Ctrl-C ends the process at once.
void catch_signal(int signal);

// The latest signal that was caught, or 0.
int caught_signal();

}  // namespace mogat::sweep
