#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

struct gzFile_s;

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
  std::int64_t number() const { return number_; }  // of the last line read, from 1
  const std::string& name() const { return name_; }
  // The share of the file read so far; absent for a pipe.
  std::optional<double> progress() const;

 private:
  bool fill();

  std::string name_;
  std::shared_ptr<gzFile_s> file_;
  std::uintmax_t file_size_ = 0;
  std::string buffer_;
  std::size_t position_ = 0;
  std::int64_t number_ = 0;
};

}  // namespace mogat::table
