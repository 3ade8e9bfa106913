#pragma once

#include <span>
#include <vector>

namespace mogat {

// A weight for each model, from its errors on the same validation rows, where NaN marks a gap. None
// is negative and they sum to 1, as those of `prior` do. They give the least squared error, but for
// a pull towards the prior that is strong when the rows are few.
std::vector<double> blend_weights(std::span<const std::vector<double>> errors,
                                  std::span<const double> prior);

}  // namespace mogat
