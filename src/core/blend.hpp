#pragma once

#include <span>
#include <vector>

namespace mogat {

// A weight for each model, from its errors on the same validation rows, where NaN marks a gap. None
// is negative and they sum to 1. They give the least squared error, but for a pull towards equal
// weights that is strong when the rows are few.
std::vector<double> blend_weights(std::span<const std::vector<double>> errors);

}  // namespace mogat
