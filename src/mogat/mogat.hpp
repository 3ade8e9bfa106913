#pragma once

#include "model/model.hpp"

namespace mogat {

ModelSpec mogat_spec();

}  // namespace mogat
