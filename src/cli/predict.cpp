#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <format>
#include <iostream>
#include <nlohmann/json.hpp>

#include "chem/smiles.hpp"
#include "chem/source.hpp"
#include "cli/commands.hpp"
#include "cli/model_choice.hpp"
#include "cli/models.hpp"
#include "cli/output.hpp"
#include "cli/program.hpp"
#include "cli/progress_bar.hpp"
#include "core/error.hpp"
#include "core/file.hpp"
#include "core/metrics.hpp"
#include "predict/stream.hpp"
#include "table/csv.hpp"

namespace mogat::cli {
namespace {

namespace fs = std::filesystem;

void check_output(const fs::path& out, const fs::path& model, const fs::path& input) {
  const auto extension = table::lower(out.extension().string());
  for (const auto* other : {".gz", ".mogat", ".parquet", ".sdf", ".xls", ".xlsx"}) {
    if (extension != other) continue;
    throw InputError("--out " + out.string() + " would hold comma-separated text: end it in .csv");
  }
  prepare_output(out, "file other than the input and the model", [&](const fs::path& path) {
    std::error_code ignored;
    return !is_model_file(path) && !equivalent(path, model, ignored) &&
           !equivalent(path, input == "-" ? "/dev/stdin" : input, ignored);
  });
}

// A file is written as NAME.part, and takes its name only when it is complete.
class Output {
 public:
  explicit Output(const std::string& out) : out_(out) {
    if (out == "-") return;
    const bool device = exists(out_) && !is_regular_file(out_);
    if (!device && is_symlink(out_)) out_ = weakly_canonical(out_);
    draft_ = device ? "" : out_.string() + ".part";
    file_.emplace(device ? out : draft_, O_WRONLY | O_CREAT | O_TRUNC);
  }

  void write(std::string_view text) {
    if (file_) return file_->write(text);
    if (!(std::cout << text << std::flush)) throw StorageError("standard output cannot be written");
  }

  void finish() {
    if (draft_.empty()) return;
    file_->sync();
    rename(draft_, out_);
  }

  const std::string& draft() const { return draft_; }

 private:
  fs::path out_;
  std::string draft_;
  std::optional<File> file_;
};

// What is said once the rows are written.
class Summary {
 public:
  explicit Summary(const Predictor& model)
      : model_(model), pairs_(model.file().target_names.size()) {}

  void add(const mogat::predict::PredictedChunk& chunk) {
    rows += chunk.rows;
    problems_ += chunk.problems.size();
    for (const auto& problem : chunk.problems) {
      if (first_problems_.size() < kShownProblems) first_problems_.push_back(problem);
    }
    for (const auto& [target, seen, measured, predicted] : chunk.checks) {
      pairs_[target][seen].measured.push_back(measured);
      pairs_[target][seen].predicted.push_back(predicted);
    }
  }

  nlohmann::ordered_json print(std::ostream& text, const std::string& input) const {
    text << std::format("Predicted {} of {} rows with {}\n", rows - problems_, rows,
                        model_.file().name);
    for (const auto& [line, cause] : first_problems_) {
      text << std::format("{}:{}: {}\n", input, line, cause);
    }
    if (problems_ > kShownProblems) text << "(the `problem` column has the rest)\n";
    nlohmann::ordered_json json = {{"model", model_.file().name},
                                   {"rows", rows},
                                   {"predicted", rows - problems_},
                                   {"problems", problems_}};
    for (std::size_t t = 0; t < pairs_.size(); ++t) json["targets"].push_back(print(text, t));
    return json;
  }

  std::size_t rows = 0;

 private:
  static constexpr std::size_t kShownProblems = 5;

  struct Pairs {
    std::vector<double> measured;
    std::vector<double> predicted;
  };

  nlohmann::ordered_json print(std::ostream& text, std::size_t target) const {
    const auto& name = model_.file().target_names[target];
    const auto& unit = model_.file().units[target];
    const auto [molecules, half_width, disagreement] = model_.calibration(target);
    nlohmann::ordered_json json = {{"name", name},
                                   {"unit", unit},
                                   {"interval_half_width", half_width},
                                   {"calibration_molecules", molecules}};
    text << name << (unit.empty() ? "" : " (" + unit + ")");
    if (half_width) {
      text << std::format(": {}% interval ±{:.3g}{}, from {} held-out molecules\n",
                          kCoveragePercent, *half_width,
                          disagreement > 0 ? " at the members' usual disagreement" : "", molecules);
    } else {
      const auto why = std::format(
          "a {}% interval needs {} held-out molecules, and training had {}: train on more rows or "
          "with more --splits",
          kCoveragePercent, kFewestResiduals, molecules);
      text << ": no interval, because " << why << '\n';
      json["no_interval"] = why;
    }
    for (const bool seen : {false, true}) {
      const auto& [measured, predicted] = pairs_[target][seen];
      if (measured.empty()) continue;
      const auto [rmse, r2, mae] = score(measured, predicted);
      text << std::format("  {} molecules {} in training: RMSE {:.3f}, R² {:.3f}\n",
                          measured.size(), seen ? "seen" : "not seen", rmse, r2);
      json[seen ? "seen" : "unseen"] = {
          {"molecules", measured.size()}, {"rmse", rmse}, {"r2", r2}, {"mae", mae}};
    }
    return json;
  }

  const Predictor& model_;
  std::size_t problems_ = 0;
  std::vector<Problem> first_problems_;
  std::vector<std::array<Pairs, 2>> pairs_;  // by target, then by whether seen in training
};

}  // namespace

int predict(const Arguments& arguments) {
  std::string model;
  std::string input = "-";
  std::string out = "-";
  std::string smiles;
  std::string dataset;
  int threads = 1;
  Options options(
      "mogat predict MODEL [INPUT] [OPTIONS]",
      "Predicts each row of a table, or of standard input. MODEL is a model file, or a\n"
      "sweep's folder, whose blend is then used.");
  options.positional("MODEL", model)
      .positional("INPUT", input, /*required=*/false)
      .value("out", out, "FILE", "the CSV file to write (default: standard output)")
      .value("smiles", smiles, "COLUMN",
             "the molecule column (default: the one that holds molecules)")
      .value("dataset", dataset, "NAME", "for a sweep of several datasets, the one to predict")
      .threads(threads)
      .parse(arguments);

  const bool to_file = out != "-";
  if (options.json() && !to_file) throw InputError("--json needs --out, for the predictions");
  if (input == "-" && ::isatty(STDIN_FILENO) != 0 && !std::ranges::contains(arguments, "-")) {
    throw InputError("INPUT is missing: name a table, or pipe one in");
  }
  if (std::error_code ignored; chem::is_smiles(input) && !fs::exists(input, ignored)) {
    throw InputError(
        std::format("INPUT is a table: to predict one molecule, pipe it in with "
                    "echo '{}' | mogat predict MODEL",
                    input));
  }
  const auto path = model_file_of(model, dataset, Wanted::kBlend);
  const auto predictor = Predictor::open(path, find_model);
  auto table = chem::open_molecule_table(input, threads);
  const mogat::predict::ChunkPredictor predict_chunk(predictor, table, smiles);
  if (to_file) check_output(out, path, input);

  Output output(out);
  Summary summary(predictor);
  output.write(table::csv_line(predict_chunk.header()));
  try {
    ProgressBar bar;
    const bool rows_on_screen = !to_file && ::isatty(STDOUT_FILENO) != 0;
    mogat::predict::stream(table, predict_chunk, threads, [&](const auto& chunk, auto progress) {
      output.write(chunk.csv);
      summary.add(chunk);
      if (!rows_on_screen) bar.update(summary.rows, progress);
    });
  } catch (const InputError& error) {
    if (output.draft().empty()) throw;
    throw InputError(std::format("{}\nThe {} rows before it are in {}", error.what(), summary.rows,
                                 output.draft()));
  }
  output.finish();

  auto json = summary.print(to_file && !options.json() ? std::cout : std::cerr, table.name());
  json["model_file"] = path.string();
  json["out"] = out;
  if (options.json()) print_json(json);
  return kDone;
}

}  // namespace mogat::cli
