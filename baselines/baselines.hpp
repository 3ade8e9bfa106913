#pragma once

#include "model/model.hpp"

namespace mogat {

// Networks

// Models of the whole molecule
ModelSpec trees_spec();
ModelSpec svm_spec();
ModelSpec mean_spec();

}  // namespace mogat
