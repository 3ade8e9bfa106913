#include "core/sealed_file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>

#include "core/archive.hpp"
#include "core/random.hpp"

namespace mogat {
namespace {

struct Header {
  std::uint64_t version;
  std::uint64_t size;
  std::uint64_t checksum;
};

// Each step is a bijection of its word, so a change within one word always shows.
std::uint64_t checksum(std::string_view bytes) {
  std::uint64_t sum = 0;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof sum) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, std::min(sizeof word, bytes.size() - at));
    sum = mix(sum + kGoldenGamma + word);
  }
  return sum;
}

}  // namespace

std::string SealedFormat::seal(std::string_view contents) const {
  auto bytes = std::string(magic) + to_bytes(Header{version, contents.size(), checksum(contents)});
  return std::move(bytes.append(contents));
}

std::string SealedFormat::unseal(std::string_view bytes) const {
  if (!bytes.starts_with(magic)) throw InputError("is not a MoGAT " + std::string(noun));
  bytes.remove_prefix(magic.size());
  if (bytes.size() < sizeof(Header)) throw InputError("is damaged: it is cut short");
  const auto header = from_bytes<Header>(bytes.substr(0, sizeof(Header)));
  bytes.remove_prefix(sizeof(Header));
  if (header.version > version) {
    throw InputError("has format version " + std::to_string(header.version) +
                     ", and this MoGAT reads up to " + std::to_string(version) + ": upgrade MoGAT");
  }
  if (bytes.size() < header.size) throw InputError("is damaged: it is cut short");
  if (header.version == 0 || bytes.size() > header.size || checksum(bytes) != header.checksum) {
    throw InputError("is damaged: its checksum does not match");
  }
  std::string contents(bytes);
  if (header.version < version && migrate != nullptr) migrate(contents, header.version);
  return contents;
}

bool SealedFormat::matches(const std::filesystem::path& path) const {
  std::error_code ignored;
  if (!is_regular_file(path, ignored)) return false;
  std::array<char, 8> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  return std::string_view(start.data(), start.size()) == magic;
}

std::string SealedFormat::read_contents(const std::filesystem::path& path) const {
  try {
    const File file(path, O_RDONLY);
    // A large file of another kind is refused by its start alone.
    return unseal(matches(path) ? file.read(0, file.size()) : "");
  } catch (const InputError& error) {
    throw InputError(path.string() + " " + error.what());
  } catch (const StorageError& error) {
    throw InputError(error.what());
  }
}

}  // namespace mogat
