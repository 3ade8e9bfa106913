#pragma once

#include <string_view>

// The files of this folder, and the plotting library, as they were at build time.
namespace mogat::report {

extern const std::string_view kPageTemplate;
extern const std::string_view kPageStyle;
extern const std::string_view kPageScript;
extern const std::string_view kPlotly;

}  // namespace mogat::report
