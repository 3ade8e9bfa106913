#pragma once

#include <string>
#include <string_view>

#include "store/event.hpp"

namespace mogat::store {

// Both exist for Event, Study, Config, std::vector<Run> and a map of strings. The text is one line.
template <class T>
std::string encode(const T& value);

// Throws InputError.
template <class T>
T decode(std::string_view text);

// Throws InputError for a format that only a later release can read.
void check_format(int version);

}  // namespace mogat::store
