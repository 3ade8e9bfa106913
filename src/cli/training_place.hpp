#pragma once

#include <memory>
#include <string>

#include "cli/options.hpp"
#include "model/model.hpp"
#include "ranks/ranks.hpp"

namespace mogat::cli {

// Where `mogat train` runs: on which device, and with which other ranks.
class TrainingPlace {
 public:
  void add_to(Options& options);
  // Chooses and checks the device, and meets the other ranks. Throws InputError.
  void open(const ModelSpec& spec);

  const std::string& device() const { return device_; }
  Group* group() const { return nccl_ ? nccl_.get() : ranks_.get(); }
  // Only one rank prints and saves.
  bool leads() const { return !ranks_ || ranks_->rank() == 0; }

 private:
  std::string device_ = "auto";
  bool data_parallel_ = false;
  std::unique_ptr<Ranks> ranks_;
  std::unique_ptr<Group> nccl_;
};

}  // namespace mogat::cli
