#pragma once

#include <map>
#include <string>

namespace mogat::cli {

// Of MoGAT itself, and of the libraries that read and write its data.
std::map<std::string, std::string> data_versions();
std::map<std::string, std::string> hardware();

}  // namespace mogat::cli
