#include <gmock/gmock.h>

#include <cmath>
#include <fstream>

#include "core/error.hpp"
#include "store/journal.hpp"
#include "store/json.hpp"
#include "store/results.hpp"
#include "tests/store/scratch.hpp"

namespace mogat::store {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

Began began() {
  const Space space{{{"width", std::int64_t{8}, {1, 64}, Range{2, 32, true}},
                     {"dropout", 0.0, {0, 1}},
                     {"precision", "fp32", {}, {}, {"fp32", "bf16"}}}};
  const Table table{.name = "assay 1",
                    .digest = "abc",
                    .split_kind = "random",
                    .target_names = {"logS", "logP"},
                    .units = {"log mol/L", ""},
                    .smiles = {"C", "CC", "C/C=C\\C", "CO"},
                    .names = {"", "\"α\"\n", "", ""},
                    .rows = {0, 1, 3, 4},
                    .measured = {2, {1, 2, 3, kAbsent, 5, 6, 7, 8}},
                    .left_out_lines = {4},
                    .left_out_causes = {"no value"},
                    .splits = {{{0}, {1}, {2, 3}}, {{3}, {2}, {0, 1}}}};
  return {.study = {.models = {{"net", space, true}}, .trials = 3, .epochs = 9, .seed = ~0ULL},
          .run = {.command = "mogat-sweep", .versions = {{"mogat", "1"}}},
          .datasets = {table.name},
          .tables = {table},
          .planned_jobs = 6};
}

JobKey key(int trial, int epochs = 9) { return {{"assay 1", "net", 0}, trial, epochs}; }

// Every test prediction is off by `error`.
void end(Journal& journal, const JobKey& job, double valid_rmse, double error = 0) {
  journal.start(job, 1);
  journal.end({job, began().study.models[0].space.configure(), {.valid_rmse = valid_rmse}},
              {{2, {3, 4}}, {2, {5 + error, 6 + error, 7 + error, 8 + error}}}, "weights");
  journal.commit();
}

class Store : public testing::Test {
 protected:
  // Left as a killed coordinator leaves it.
  void write_study() {
    Journal journal(folder);
    journal.begin(began());
    end(journal, key(0), 0.9, 0.25);
    end(journal, key(1, 3), 0.1, 9);
    end(journal, key(1), 0.5, 2);
    journal.end({key(2), {}, {.failure = "diverged"}}, {}, "");
    journal.finish_search({key(0).search, 3});
    journal.commit();
  }

  Scratch scratch;
  fs::path folder = scratch.path();
  fs::path lines = folder / kJournalFile;
};

void expect_study(const Results& results) {
  EXPECT_EQ(encode(results.study), encode(began().study));
  EXPECT_EQ(results.runs.at(0).versions.at("mogat"), "1");
  EXPECT_FALSE(results.finished());
  EXPECT_EQ(results.planned_jobs, 6);
  ASSERT_EQ(results.jobs.size(), 4);
  EXPECT_EQ(results.jobs[0].config, began().study.models[0].space.configure());
  EXPECT_EQ(results.jobs[3].outcome.failure, "diverged");
  EXPECT_TRUE(std::isnan(results.jobs[3].outcome.valid_rmse));

  const auto& [table, models, combined] = results.datasets.at(0);
  EXPECT_EQ(encode(Event(Began{.tables = {table}})),
            encode(Event(Began{.tables = began().tables})));
  const auto& search = models.at(0).splits.at(0);
  EXPECT_TRUE(search.finished);
  // The best full fit on validation, though the default is better on test.
  EXPECT_EQ(search.chosen->job.key, key(1));
  EXPECT_EQ(search.chosen->scores.at(1).rmse, 2);
  EXPECT_EQ(search.untuned->scores.at(0).mae, 0.25);
  EXPECT_FALSE(models[0].splits.at(1).chosen);
  // The default is too far behind to join it.
  ASSERT_EQ(combined.size(), 1);
  EXPECT_EQ(combined[0].splits.at(0).members.at(0).job, key(1));
  EXPECT_THAT(combined[0].splits[0].members[0].weights, testing::ElementsAre(1, 1));
  EXPECT_EQ(combined[0].splits[0].chosen->predicted, search.chosen->predicted);
  EXPECT_FALSE(combined[0].splits.at(1).chosen);
  EXPECT_EQ(validation_winner(results.datasets[0]), nullptr);
}

TEST_F(Store, AnUnfinishedStudyReadsTheSameFromTheJournalAndFromHdf5) {
  write_study();
  const auto results = read_results(folder);
  expect_study(results);
  write_results(results, folder);
  fs::remove(lines);
  expect_study(read_results(folder));
  EXPECT_THAT([&] { Journal{folder}; }, ThrowsMessage<InputError>(HasSubstr("no journal")));
}

TEST_F(Store, AJournalCutAtAnyByteKeepsItsWholeLinesAndCanGoOn) {
  write_study();
  const auto text = read_file(lines);
  const auto predictions = read_file(folder / kPredictionsFile);
  for (std::size_t size = 0; size < text.size(); size += 37) {
    std::ofstream(lines) << text.substr(0, size);
    std::ofstream(folder / kPredictionsFile) << predictions;
    std::size_t ended = 0;
    const auto whole = text.substr(0, text.substr(0, size).rfind('\n') + 1);
    for (std::size_t at = 0; (at = whole.find("\"end\"", at + 1)) != std::string::npos;) ++ended;

    Journal journal(folder);
    journal.begin(began());
    end(journal, key(7), 0.2, 4);
    const auto results = read_results(folder);
    ASSERT_EQ(results.jobs.size(), ended + 1) << size;
    ASSERT_EQ(results.datasets[0].models[0].splits[0].chosen->scores[0].rmse, 4) << size;
  }
}

TEST_F(Store, DamageBeforeTheEndIsRefusedWithItsLine) {
  write_study();
  auto text = read_file(lines);
  text[text.find('\n') + 1] = '#';
  std::ofstream(lines) << text;
  EXPECT_THAT([&] { Journal{folder}; }, ThrowsMessage<InputError>(HasSubstr("jsonl:2: damaged")));
  EXPECT_EQ(read_file(lines), text);
}

TEST_F(Store, UnknownEventsAreSkippedButALaterFormatIsRefused) {
  write_study();
  std::ofstream(lines, std::ios::app) << R"({"event":"blend"})" << '\n';
  expect_study(read_results(folder));
  std::ofstream(lines, std::ios::app) << R"({"event":"study","format_version":2})" << '\n';
  EXPECT_THAT([&] { read_results(folder); }, ThrowsMessage<InputError>(HasSubstr("later release")));
}

TEST_F(Store, FilesOfAnotherOriginAreNotOverwritten) {
  std::ofstream(folder / kPredictionsFile) << "mine";
  EXPECT_THAT([&] { Journal{folder}; }, ThrowsMessage<InputError>(HasSubstr("no journal")));
  EXPECT_EQ(read_file(folder / kPredictionsFile), "mine");
}

TEST_F(Store, ASecondWriterIsKeptOut) {
  {
    const Journal first(folder);
    EXPECT_TRUE(in_use(folder));
    EXPECT_THAT([&] { Journal{folder}; }, ThrowsMessage<InputError>(HasSubstr("another sweep")));
  }
  EXPECT_FALSE(in_use(folder));
}

TEST_F(Store, ARunningJobIsBlamedForAKillButNotForAStop) {
  for (const bool killed : {true, false, true, false}) {
    Journal journal(folder);
    journal.begin(began());
    journal.start(key(0), 0);
    if (!killed) journal.close();
  }
  const auto losses = read_history(folder).losses.at(key(0));
  EXPECT_EQ(losses.alone, 2);
  EXPECT_EQ(losses.in_company, 0);
}

TEST_F(Store, AFileThatIsNotHdf5IsRefusedByName) {
  std::ofstream(folder / kResultsFile) << "smiles,logS\n";
  EXPECT_THAT([&] { read_results(folder); }, ThrowsMessage<InputError>(HasSubstr("results.h5")));
}

}  // namespace
}  // namespace mogat::store
