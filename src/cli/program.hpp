#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "cli/options.hpp"

namespace mogat::cli {

inline constexpr int kDone = 0;
inline constexpr int kFailed = 1;
inline constexpr int kBadInput = 2;
inline constexpr int kStoppedEarly = 3;  // and resumable

std::string_view version();

// The whole of a `main`. It answers --version, and turns an exception into a message and an exit
// status; under --json the message is also printed as {"error": ...}.
int run_program(std::string_view name, int argc, char** argv,
                const std::function<int(const Arguments&)>& body);

// Exits without the libraries' static destructors: LibTorch's take as long as its start.
[[noreturn]] void end_program(int status);

// On standard output. NaN becomes null.
void print_json(const nlohmann::ordered_json& object);

}  // namespace mogat::cli
