#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace mogat {

// Bad usage or input, which the user can mend. Commands exit with status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// One trial cannot finish, as when its loss stops being finite. A sweep records it and goes on.
struct TrialError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string join(const std::vector<std::string>& words, std::string_view separator = ", ");

// unknown model "gat": choose from mogat, gcn
InputError unknown_name(std::string_view kind, std::string_view name,
                        const std::vector<std::string>& choices);
// Throws that unless `name` is among the choices.
void check_choice(std::string_view kind, std::string_view name,
                  const std::vector<std::string>& choices);

}  // namespace mogat
