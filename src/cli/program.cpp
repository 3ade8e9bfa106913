#include "cli/program.hpp"

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <nlohmann/json.hpp>

#include "core/error.hpp"

namespace mogat::cli {

std::string_view version() { return MOGAT_VERSION; }

int run_program(std::string_view name, int argc, char** argv,
                const std::function<int(const Arguments&)>& body) {
  const Arguments arguments(argv + 1, argv + argc);
  try {
    int status = kDone;
    if (arguments == Arguments{"--version"}) {
      std::cout << name << ' ' << version() << '\n';
    } else {
      status = body(arguments);
    }
    if (!std::cout.flush()) throw std::runtime_error("standard output cannot be written");
    return status;
  } catch (const HelpShown&) {
    return kDone;
  } catch (const std::exception& error) {
    std::cerr << name << ": " << error.what() << '\n';
    if (std::ranges::contains(arguments, "--json")) print_json({{"error", error.what()}});
    return dynamic_cast<const InputError*>(&error) != nullptr ? kBadInput : kFailed;
  }
}

void end_program(int status) {
  std::cout.flush();
  std::quick_exit(status);
}

void print_json(const nlohmann::ordered_json& object) {
  // A file's name need not be UTF-8.
  std::cout << object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace)
            << '\n';
}

}  // namespace mogat::cli
