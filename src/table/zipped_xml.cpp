#include "table/zipped_xml.hpp"

#include <expat.h>
#include <minizip/unzip.h>

#include <array>

#include "core/error.hpp"
#include "table/lines.hpp"

namespace mogat::table {
namespace {

constexpr std::uint64_t kMaxMemberBytes = std::uint64_t{2} << 30;

std::string local_name(std::string_view name) {
  return std::string(name.substr(name.rfind(':') + 1));
}

}  // namespace

std::string Tag::attribute(std::string_view key) const {
  for (const auto& [known, value] : attributes) {
    if (known == key) return value;
  }
  return {};
}

ZippedXml::ZippedXml(const std::filesystem::path& archive, const std::string& member)
    : name_(archive.string()), parser_(XML_ParserCreate(nullptr), XML_ParserFree) {
  auto* zip = unzOpen64(archive.c_str());
  if (zip == nullptr) fail("it is not a whole zip archive");
  archive_.reset(zip, unzClose);
  done_ = unzLocateFile(zip, member.c_str(), {}) != UNZ_OK;
  if (done_) return;
  unz_file_info64 info{};
  if (unzGetCurrentFileInfo64(zip, &info, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK ||
      unzOpenCurrentFile(zip) != UNZ_OK) {
    fail("a part of it cannot be opened");
  }
  size_ = info.uncompressed_size;
  if (size_ > kMaxMemberBytes) fail("a part of it is over the limit of 2 GiB");

  XML_SetUserData(parser_.get(), this);
  XML_SetElementHandler(
      parser_.get(),
      [](void* data, const char* name, const char** attributes) {
        auto& self = *static_cast<ZippedXml*>(data);
        auto& tag = self.tags_.emplace_back(local_name(name));
        for (; *attributes != nullptr; attributes += 2) {
          tag.attributes.emplace_back(local_name(attributes[0]), attributes[1]);
        }
        self.text_.clear();
      },
      [](void* data, const char* name) {
        auto& self = *static_cast<ZippedXml*>(data);
        self.tags_.push_back(
            {.name = local_name(name), .end = true, .text = std::exchange(self.text_, {})});
      });
  XML_SetCharacterDataHandler(parser_.get(), [](void* data, const char* text, int size) {
    static_cast<ZippedXml*>(data)->text_.append(text, size);
  });
}

ZippedXml::~ZippedXml() = default;

bool ZippedXml::next(Tag& tag) {
  while (tags_.empty() && !done_) feed();
  if (tags_.empty()) return false;
  tag = std::move(tags_.front());
  tags_.pop_front();
  return true;
}

void ZippedXml::feed() {
  std::array<char, 1 << 14> buffer{};
  const int size = unzReadCurrentFile(archive_.get(), buffer.data(), buffer.size());
  if (size < 0 || read_ + size > size_) fail("a part of it cannot be unpacked");
  read_ += size;
  done_ = size == 0;
  if (done_ && unzCloseCurrentFile(archive_.get()) != UNZ_OK) fail("its checksum does not match");
  if (XML_Parse(parser_.get(), buffer.data(), size, done_) != XML_STATUS_OK) {
    fail(XML_ErrorString(XML_GetErrorCode(parser_.get())));
  }
  if (text_.size() > kMaxLineBytes) fail("a cell is over the limit of 1 MiB");
}

void ZippedXml::fail(const std::string& cause) const {
  throw InputError(name_ + " cannot be read as a workbook: " + cause);
}

}  // namespace mogat::table
