#pragma once

#include <vector>

#include "core/random.hpp"

namespace mogat::sweep {

// In the unit cube.
using Point = std::vector<double>;

struct Observation {
  Point point;
  double loss = 0;  // infinite for a trial that failed or has not run yet
};

// The tree-structured Parzen estimator of Bergstra et al. 2011, with one kernel over all
// dimensions: the point that is likeliest among the best observations, relative to the rest.
// `observations` is not empty, and is in the order of the trials.
Point propose_by_tpe(const std::vector<Observation>& observations, Random& random);

}  // namespace mogat::sweep
