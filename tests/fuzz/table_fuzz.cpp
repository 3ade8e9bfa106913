#include <minizip/zip.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "chem/records.hpp"
#include "core/error.hpp"

namespace {

// Mutated archives seldom get past their checksums, so XML is packed here. Zero bytes separate the
// members.
void write_workbook(const std::string& path, std::string_view parts) {
  auto* zip = zipOpen64(path.c_str(), APPEND_STATUS_CREATE);
  for (const auto* member : {"xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml",
                             "xl/workbook.xml", "xl/_rels/workbook.xml.rels"}) {
    const auto part = parts.substr(0, parts.find('\0'));
    parts.remove_prefix(std::min(parts.size(), part.size() + 1));
    if (part.empty()) continue;
    const zip_fileinfo info{};
    zipOpenNewFileInZip(zip, member, &info, nullptr, 0, nullptr, 0, nullptr, /*method=*/0, 0);
    zipWriteInFileInZip(zip, part.data(), static_cast<unsigned>(part.size()));
    zipCloseFileInZip(zip);
  }
  zipClose(zip, nullptr);
}

}  // namespace

// Any bytes are either read or refused with an InputError.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view bytes(data, size);
  const auto name = "mogat-fuzz-" + std::to_string(::getpid()) + (size % 8 == 0 ? ".smi" : "");
  const std::string path = std::filesystem::temp_directory_path() / name;
  if (bytes.starts_with("<worksheet")) {
    write_workbook(path, bytes);
  } else {
    std::ofstream(path, std::ios::binary) << bytes;
  }
  try {
    mogat::chem::read_records({.dataset = path}, {.scaffolds = true, .target_optional = true});
  } catch (const mogat::InputError&) {  // NOLINT(bugprone-empty-catch): a refusal is a pass
  }
  std::filesystem::remove(path);
  return 0;
}

// RDKit's parsers lose an atom or a bond when they throw.
// NOLINTNEXTLINE(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" const char* __lsan_default_suppressions() { return "leak:libRDKit"; }
