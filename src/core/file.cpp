#include "core/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace mogat {
namespace {

[[noreturn]] void fail(const char* action, const std::filesystem::path& path) {
  const auto cause = std::generic_category().message(errno);
  throw StorageError(std::string("cannot ") + action + " " + path.string() + ": " + cause);
}

}  // namespace

File::File(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  check(descriptor_ >= 0, "open");
}

File::~File() { ::close(descriptor_); }

std::uint64_t File::size() const {
  struct stat status = {};
  check(::fstat(descriptor_, &status) == 0, "read");
  return status.st_size;
}

std::string File::read(std::uint64_t offset, std::uint64_t size) const {
  const auto end = this->size();
  if (offset > end || size > end - offset) throw StorageError(path_.string() + " is cut short");
  std::string bytes(size, '\0');
  for (std::uint64_t done = 0; done < size;) {
    const auto count = ::pread(descriptor_, &bytes[done], size - done, offset + done);
    check(count > 0, "read");
    done += count;
  }
  return bytes;
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const auto count = ::write(descriptor_, bytes.data(), bytes.size());
    check(count >= 0, "write");
    bytes.remove_prefix(count);
  }
}

void File::truncate(std::uint64_t size) { check(::ftruncate(descriptor_, size) == 0, "shorten"); }

void File::sync() { check(::fsync(descriptor_) == 0, "write"); }

// These locks belong to the open file, not the process, and NFS honours them.
bool File::try_lock() {
  struct flock lock = {.l_type = F_WRLCK};
  if (::fcntl(descriptor_, F_OFD_SETLK, &lock) == 0) return true;
  check(errno == EAGAIN || errno == EACCES, "lock");
  return false;
}

bool File::locked_elsewhere() const {
  struct flock lock = {.l_type = F_RDLCK};
  return ::fcntl(descriptor_, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

void File::check(bool succeeded, const char* action) const {
  if (!succeeded) fail(action, path_);
}

std::string read_file(const std::filesystem::path& path) {
  const File file(path, O_RDONLY);
  return file.read(0, file.size());
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  const auto draft = path.string() + "." + std::to_string(::getpid()) + ".part";
  try {
    File file(draft, O_WRONLY | O_CREAT | O_TRUNC);
    file.write(bytes);
    file.sync();
    if (::rename(draft.c_str(), path.c_str()) != 0) fail("replace", path);
  } catch (const StorageError&) {
    ::unlink(draft.c_str());
    throw;
  }
}

}  // namespace mogat
