#pragma once

#include "core/targets.hpp"
#include "graph/molecule.hpp"

namespace mogat {

// Standardised descriptors are clipped to this many deviations. A missing one takes the mean.
inline constexpr double kDescriptorClip = 5;

inline Scaling descriptor_scaling(const Molecules& training) {
  Targets table{.columns = kDescriptors};
  for (const auto* molecule : training) {
    table.values.insert(table.values.end(), molecule->descriptors.begin(),
                        molecule->descriptors.end());
  }
  return Scaling::fit(table);
}

}  // namespace mogat
