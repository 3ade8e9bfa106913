#pragma once

#include "report/document.hpp"
#include "report/standings.hpp"

namespace mogat::report {

// An unfinished study has no winner, because its models have not had the same budget.
Verdict judge(const Standings& standings);

}  // namespace mogat::report
