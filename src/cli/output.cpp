#include "cli/output.hpp"

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "core/error.hpp"

namespace mogat::cli {

void prepare_output(const std::filesystem::path& path, std::string_view kind,
                    const std::function<bool(const std::filesystem::path&)>& replaceable) {
  const auto refuse = [&](const std::string& cause) {
    return InputError("--out " + path.string() + " " + cause);
  };
  std::error_code error;
  if (is_directory(path, error) || !path.has_filename()) throw refuse("is a folder: name a file");
  const bool blank = is_regular_file(path, error) && is_empty(path, error);
  if (exists(path, error) && !blank && !replaceable(path)) {
    throw refuse("exists and is not a " + std::string(kind) + ": remove it or choose another name");
  }
  if (is_other(path, error)) return;  // a pipe or a device is written where it is
  const auto folder = absolute(path).parent_path();
  create_directories(folder, error);
  if (!error && ::access(folder.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error) throw refuse("cannot be written: " + error.message());
}

}  // namespace mogat::cli
