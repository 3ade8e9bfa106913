#include "cli/sweep/provenance.hpp"

#include <array>
#include <ctime>

#include "cli/machine.hpp"
#include "ranks/ranks.hpp"

namespace mogat::cli {
namespace {

std::string shell_word(const std::string& word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.,/=:+@";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string::npos) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::string utc_now() {
  const auto now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts))};
}

}  // namespace

store::Run describe_run(const Arguments& arguments, int ranks, const Engine& engine) {
  store::Run run{.command = "mogat-sweep",
                 .started = utc_now(),
                 .ranks = ranks,
                 .versions = engine.versions,
                 .hardware = hardware()};
  for (const auto& word : arguments) run.command += " " + shell_word(word);
  run.versions.merge(data_versions());
  run.versions["mpi"] = mpi_version();
  return run;
}

}  // namespace mogat::cli
