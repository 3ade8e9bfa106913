#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

struct XML_ParserStruct;

namespace mogat::table {

// A start or end tag. Names are without their namespace prefix.
struct Tag {
  std::string name;
  bool end = false;
  std::vector<std::pair<std::string, std::string>> attributes;  // of a start tag
  std::string text;                                             // since the tag before

  bool opens(std::string_view element) const { return !end && name == element; }
  bool closes(std::string_view element) const { return end && name == element; }
  // Empty when there is none.
  std::string attribute(std::string_view key) const;
};

// Streams the tags of one XML member of a zip archive. Calls throw InputError.
class ZippedXml {
 public:
  ZippedXml(const std::filesystem::path& archive, const std::string& member);
  ZippedXml(const ZippedXml&) = delete;
  ZippedXml& operator=(const ZippedXml&) = delete;
  ~ZippedXml();

  // A member that is not there has no tags.
  bool next(Tag& tag);
  double progress() const { return size_ == 0 ? 1 : static_cast<double>(read_) / size_; }

 private:
  void feed();
  [[noreturn]] void fail(const std::string& cause) const;

  std::string name_;
  std::shared_ptr<void> archive_;
  std::shared_ptr<XML_ParserStruct> parser_;
  std::deque<Tag> tags_;
  std::string text_;
  std::uint64_t size_ = 0;
  std::uint64_t read_ = 0;
  bool done_ = false;
};

}  // namespace mogat::table
