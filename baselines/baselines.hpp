#pragma once

#include "model/model.hpp"

namespace mogat {

// Networks

// Models of the whole molecule
ModelSpec mean_spec();

}  // namespace mogat
