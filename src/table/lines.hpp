#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

struct gzFile_s;  // NOLINT(readability-identifier-naming)

namespace mogat::table {

inline constexpr std::size_t kMaxLineBytes = 1 << 20;

// The lines of UTF-8 text, whatever ends them.
class Lines {
 public:
  // Gzipped or not; "-" is standard input.
  explicit Lines(const std::filesystem::path& path);
  Lines(std::string name, std::string text);

  // Throws InputError for a line that is too long, or is not text.
  bool next(std::string& line);
  // The lines to come: at least `count`, unless the text ends or they would fill 64 MiB.
  const std::deque<std::string>& ahead(std::size_t count);
  // Of the last line that `next` gave, from 1.
  std::int64_t number() const { return number_ - std::ssize(ahead_); }
  const std::string& name() const { return name_; }
  // The share of the file read so far; absent for a pipe.
  std::optional<double> progress() const;

 private:
  bool fill();
  bool read(std::string& line);

  std::string name_;
  std::shared_ptr<gzFile_s> file_;
  std::uintmax_t file_size_ = 0;
  std::string buffer_;
  std::size_t position_ = 0;
  std::int64_t number_ = 0;
  std::deque<std::string> ahead_;
};

}  // namespace mogat::table
