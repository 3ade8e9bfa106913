#pragma once

#include <string>

#include "report/document.hpp"

namespace mogat::report {

// One file that holds its scripts, plots and pictures.
std::string to_html(const Document& document);

}  // namespace mogat::report
