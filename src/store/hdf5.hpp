#pragma once

#include <filesystem>
#include <string>

#include "store/results.hpp"

namespace mogat::store {

// The bytes of an HDF5 file. It is built in memory, because the library does not survive a full
// disk.
std::string to_hdf5(const Results& results);

std::string hdf5_version();

// Throws InputError.
Results read_hdf5(const std::filesystem::path& path);

}  // namespace mogat::store
