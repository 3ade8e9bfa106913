#pragma once

#include <cstdint>
#include <vector>

#include "core/hyperparameters.hpp"
#include "sweep/tpe.hpp"

// Configurations as points of the unit cube, which has a dimension for each searched range.
namespace mogat::sweep {

bool has_ranges(const Space& space);

Config to_config(const Space& space, const Point& point);
// A value outside its range maps to the nearer end.
Point to_point(const Space& space, const Config& config);

// Each coordinate depends only on the seed and its key, so models that share a range try the same
// values of it, and luck cannot favour one of them.
Point random_point(const Space& space, std::uint64_t seed);

}  // namespace mogat::sweep
