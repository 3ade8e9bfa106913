#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "core/error.hpp"
#include "core/file.hpp"

namespace mogat {

// A kind of binary file that users keep. Its contents follow a header of magic, version, size and
// checksum, so that a foreign, newer, short or altered file is refused before it is parsed.
struct SealedFormat {
  std::string_view magic;  // eight bytes
  std::uint64_t version;
  std::string_view noun;  // for messages: "model file"
  // Turns the contents of an earlier version into those of this one.
  void (*migrate)(std::string& contents, std::uint64_t from) = nullptr;

  std::string seal(std::string_view contents) const;
  // Throws InputError, with a cause that reads on from the file's name.
  std::string unseal(std::string_view bytes) const;
  // Whether the path is a regular file that starts with the magic.
  bool matches(const std::filesystem::path& path) const;

  // Returns parse(contents). Every InputError, those of `parse` too, names the file.
  auto read(const std::filesystem::path& path, const auto& parse) const {
    const auto contents = read_contents(path);
    try {
      return parse(std::string_view(contents));
    } catch (const InputError& error) {
      throw InputError(path.string() + " is damaged: " + error.what());
    }
  }

 private:
  std::string read_contents(const std::filesystem::path& path) const;
};

}  // namespace mogat
