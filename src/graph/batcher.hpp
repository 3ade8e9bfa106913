#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/wiring.hpp"

namespace mogat {

// Cuts batches out of a set that was wired once, in time that depends on the batch alone.
class Batcher {
 public:
  Batcher(const Plan& plan, const Molecules& molecules);

  // The rows that these molecules read, directly or not. Valid until the next call.
  const Wiring& select(std::span<const std::int32_t> molecules);

 private:
  struct Level {
    std::vector<LinkId> links;
    std::vector<std::int32_t> chosen;  // the set's row for each of the batch's
    std::vector<std::int32_t> place;   // the batch's row for each of the set's, or -1
  };

  void select_links(LinkId id, const std::vector<std::int32_t>& rows);

  const Plan& plan_;
  Wiring whole_;
  Wiring batch_;
  std::vector<LevelId> order_;
  std::vector<Level> levels_;
};

}  // namespace mogat
