#include <algorithm>
#include <format>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/program.hpp"
#include "core/error.hpp"

namespace mogat::cli {
namespace {

struct Command {
  Arguments words;
  std::string_view summary;
  int (*run)(const Arguments&);
};

const std::vector<Command> kCommands = {
    {{"train"}, "train one model and score it", train},
    {{"explain"}, "show what each atom means to a prediction", explain},
    {{"report"}, "write the report of a sweep", write_report},
    {{"status"}, "show how a sweep is getting on", status},
    {{"predict"}, "predict a table of molecules with a trained model", predict},
    {{"data", "check"}, "show what is read from a table, and what is wrong with it", data_check},
    {{"data", "cache"}, "featurise and split a dataset once", data_cache},
    {{"bench"}, "measure how fast the networks train", bench},
    {{"doctor"}, "show and check the devices and libraries", doctor},
};

void print_help(std::ostream& out) {
  out << "Usage: mogat COMMAND [OPTIONS]\n\n"
         "Trains, compares and explains models of molecular properties.\n\nCommands:\n";
  for (const auto& command : kCommands) {
    out << std::format("  {:<12}{}\n", join(command.words, " "), command.summary);
  }
  out << "\n`mogat COMMAND --help` lists a command's options, and `mogat --version` gives the "
         "version.\n"
         "To search settings and compare models, run mogat-sweep.\n";
}

int dispatch(const Arguments& arguments) {
  std::vector<std::string> names;
  for (const auto& command : kCommands) {
    const auto [word, rest] = std::ranges::mismatch(command.words, arguments);
    if (word == command.words.end()) return command.run({rest, arguments.end()});
    names.push_back(join(command.words, " "));
  }
  if (arguments.empty()) {
    print_help(std::cerr);
    return kBadInput;
  }
  if (arguments.back() == "--help" || arguments.back() == "-h" || arguments.front() == "help") {
    print_help(std::cout);
    return kDone;
  }
  throw unknown_name("command", arguments.front(), names);
}

}  // namespace
}  // namespace mogat::cli

int main(int argc, char** argv) {
  using namespace mogat::cli;
  end_program(run_program("mogat", argc, argv, dispatch));
}
