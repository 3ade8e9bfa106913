#pragma once

#include <string>
#include <vector>

#include "store/history.hpp"

namespace mogat::sweep {

// What keeps a study from resuming or extending the one in `history`, a sentence each. More
// trials, models, splits and datasets are no obstacle.
std::vector<std::string> differences(const store::History& history, const store::Study& study,
                                     const std::vector<store::Table>& tables);

}  // namespace mogat::sweep
