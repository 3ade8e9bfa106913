#include "table/lines.hpp"

#include <arrow/util/utf8.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <format>
#include <system_error>

#include "core/error.hpp"

namespace mogat::table {
namespace {

constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kOtherCompressors = {
    {{"BZh", "bzip2"}, {"\3757zXZ", "xz"}, {"\x28\xb5\x2f\xfd", "zstd"}}};

}  // namespace

Lines::Lines(const std::filesystem::path& path) : name_(path == "-" ? "stdin" : path.string()) {
  file_.reset(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose);
  if (!file_) throw InputError(name_ + ": " + std::generic_category().message(errno));
  if (is_regular_file(path)) file_size_ = file_size(path);
}

Lines::Lines(std::string name, std::string text)
    : name_(std::move(name)), buffer_(std::move(text)) {}

// Whether any text is left.
bool Lines::fill() {
  if (position_ < buffer_.size()) return true;
  if (!file_) return false;
  buffer_.resize(1 << 16);
  const int size = gzread(file_.get(), buffer_.data(), static_cast<unsigned>(buffer_.size()));
  int status = Z_OK;
  const std::string_view message = gzerror(file_.get(), &status);
  if (status != Z_OK) {
    throw InputError(std::format("{} cannot be read{}", name_, message.substr(message.rfind(':'))));
  }
  buffer_.resize(size);
  position_ = 0;
  return size > 0;
}

bool Lines::next(std::string& line) {
  if (ahead_.empty()) return read(line);
  line = std::move(ahead_.front());
  ahead_.pop_front();
  return true;
}

const std::deque<std::string>& Lines::ahead(std::size_t count) {
  std::size_t bytes = 0;
  for (std::string line; ahead_.size() < count && bytes < 64 * kMaxLineBytes && read(line);) {
    bytes += line.size();
    ahead_.push_back(line);
  }
  return ahead_;
}

bool Lines::read(std::string& line) {
  line.clear();
  if (!fill()) return false;
  ++number_;
  for (char end = 0; end == 0 && fill();) {
    const auto start = buffer_.begin() + static_cast<std::ptrdiff_t>(position_);
    const auto stop =
        std::find_if(start, buffer_.end(), [](char c) { return c == '\n' || c == '\r'; });
    line.append(start, stop);
    if (line.size() > kMaxLineBytes) {
      throw InputError(std::format("{}:{}: the line is over the limit of 1 MiB", name_, number_));
    }
    position_ = stop - buffer_.begin();
    if (stop == buffer_.end()) continue;
    end = buffer_[position_++];
    if (end == '\r' && fill() && buffer_[position_] == '\n') ++position_;
  }

  if (line.starts_with("\ufeff")) line.erase(0, 3);
  arrow::util::InitializeUTF8();
  if (!arrow::util::ValidateUTF8(line) || line.contains('\0')) {
    if (number_ == 1 && (line.starts_with("PK\x03\x04") || line.starts_with("PAR1"))) {
      throw InputError(name_ + ": a workbook or a Parquet file cannot be piped or gzipped");
    }
    for (const auto& [magic, tool] : kOtherCompressors) {
      if (number_ != 1 || !line.starts_with(magic)) continue;
      throw InputError(
          std::format("{0} is compressed with {1}, and only gzip is read: unpack it, or pipe it "
                      "through `{1} -dc`",
                      name_, tool));
    }
    throw InputError(
        std::format("{}:{}: this is not UTF-8 text: save the file as UTF-8 (in a "
                    "spreadsheet, as \"CSV UTF-8\")",
                    name_, number_));
  }
  return true;
}

std::optional<double> Lines::progress() const {
  if (file_size_ == 0) return std::nullopt;
  return static_cast<double>(gzoffset(file_.get())) / static_cast<double>(file_size_);
}

}  // namespace mogat::table
