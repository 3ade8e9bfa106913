#pragma once

#include <functional>
#include <string>

namespace mogat::train {

// Runs a trial beside those that other threads run on the same device. If memory runs out, it waits
// for them to end and runs once more, alone; if that fails too, it throws TrialError. Any other
// error of a GPU ends the process.
void share_device(const std::string& device, const std::function<void()>& trial);

}  // namespace mogat::train
