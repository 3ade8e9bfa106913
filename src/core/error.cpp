#include "core/error.hpp"

#include <algorithm>

namespace mogat {

std::string join(const std::vector<std::string>& words, std::string_view separator) {
  std::string text;
  for (const auto& word : words) {
    if (&word != words.data()) text += separator;
    text += word;
  }
  return text;
}

InputError unknown_name(std::string_view kind, std::string_view name,
                        const std::vector<std::string>& choices) {
  return InputError("unknown " + std::string(kind) + " \"" + std::string(name) +
                    "\": choose from " + join(choices));
}

void check_choice(std::string_view kind, std::string_view name,
                  const std::vector<std::string>& choices) {
  if (!std::ranges::contains(choices, name)) throw unknown_name(kind, name, choices);
}

}  // namespace mogat
