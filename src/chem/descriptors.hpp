#pragma once

#include <vector>

#include "chem/smiles.hpp"

namespace mogat::chem {

// kDescriptors values, NaN where one fails. docs/descriptor-models.md lists them.
std::vector<float> compute_descriptors(const Structure& structure);

}  // namespace mogat::chem
