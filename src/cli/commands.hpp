#pragma once

#include "cli/options.hpp"

// The commands of `mogat`, one file each. Each gets the arguments after its name, and returns
// the exit status.
namespace mogat::cli {

int status(const Arguments& arguments);
int explain(const Arguments& arguments);
int write_report(const Arguments& arguments);
int train(const Arguments& arguments);
int predict(const Arguments& arguments);
int data_check(const Arguments& arguments);
int bench(const Arguments& arguments);
int doctor(const Arguments& arguments);
int data_cache(const Arguments& arguments);

}  // namespace mogat::cli
