#pragma once

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace mogat {

// A file cannot be read or written, as on a full disk. What was synced before is intact.
struct StorageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// An open file or folder. Every method throws StorageError, with the path and the cause.
class File {
 public:
  // `flags` are those of open(2).
  File(std::filesystem::path path, int flags);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  std::uint64_t size() const;
  std::string read(std::uint64_t offset, std::uint64_t size) const;
  void write(std::string_view bytes);
  void truncate(std::uint64_t size);
  void sync();

  // The lock lasts until the file is closed, however its process ends.
  bool try_lock();
  bool locked_elsewhere() const;

 private:
  void check(bool succeeded, const char* action) const;

  std::filesystem::path path_;
  int descriptor_;
};

std::string read_file(const std::filesystem::path& path);

// Replaces the file in one step, once the bytes are on disk. A failure leaves the old file whole.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace mogat
