#include "report/report.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "chem/features.hpp"
#include "core/error.hpp"
#include "graph/splits.hpp"
#include "report/klopman.hpp"
#include "report/tables.hpp"
#include "report/text.hpp"
#include "tests/report/made_up_study.hpp"
#include "tests/store/scratch.hpp"

namespace mogat::report {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Models = std::vector<MadeUpModel>;

store::Table alcohols(int splits = 5, std::uint64_t targets = 1) {
  store::Table table{.name = "assay", .split_kind = "random", .measured = {targets}};
  Random random(0);
  std::vector<std::uint64_t> groups(600);
  std::ranges::iota(groups, 0);
  for (const auto row : groups) {
    table.smiles.push_back(std::string(1 + row % 5, 'C') + "O");
    table.names.emplace_back();
    table.rows.push_back(static_cast<std::int64_t>(row));
    for (auto t = 0U; t < targets; ++t) table.measured.values.push_back(random.uniform(-8, 2));
  }
  for (auto t = 0U; t < targets; ++t) table.target_names.push_back("y" + std::to_string(t));
  table.units.resize(targets);
  for (int split = 0; split < splits; ++split) {
    const auto [train, valid, test] = holdout_split(groups, 0, split);
    table.splits.push_back({train, valid, test});
  }
  return table;
}

// Scores atoms as Klopman would.
std::vector<Explanation> explain(const std::string& /*dataset*/, const std::string& model,
                                 const Molecules& molecules) {
  if (model != "mogat") throw InputError("it is lost");
  std::vector<Explanation> explanations;
  for (const auto* molecule : molecules) {
    auto& scores = explanations.emplace_back().contributions;
    for (std::size_t atom = 0; atom < molecule->atoms.size(); ++atom) {
      const auto group = klopman_group(*molecule, atom);
      scores.push_back(group ? kKlopman[*group].contribution : 0);
    }
  }
  return explanations;
}

Document report_of(const Models& models, const store::Table& table = alcohols(), int trials = 2,
                   int searches = 1000) {
  const Scratch folder;
  MadeUpStudy({table}, models, trials).write(folder.path(), searches);
  return compose(store::read_results(folder.path()), explain, 2);
}

template <class Kind>
std::vector<Kind> blocks(const Document& document) {
  std::vector<Kind> found;
  for (const auto& chapter : document.chapters) {
    for (const auto& section : chapter.sections) {
      for (const auto& block : section.blocks) {
        if (const auto* wanted = std::get_if<Kind>(&block)) found.push_back(*wanted);
      }
    }
  }
  return found;
}

template <class Kind = Table>
Kind named(const Document& document, const std::string& name) {
  const auto all = blocks<Kind>(document);
  return all.at(std::ranges::find(all, name, &Kind::name) - all.begin());
}

std::vector<std::string> column(const Table& table, const std::string& heading) {
  const auto index =
      std::ranges::find(table.columns, heading, &Column::heading) - table.columns.begin();
  std::vector<std::string> texts;
  texts.reserve(table.rows.size());
  for (const auto& row : table.rows) texts.push_back(row.at(index).text);
  return texts;
}

TEST(Verdict, NamesAModelThatBeatsAllOthers) {
  const auto verdict = report_of({{"gcn", 1.5}, {"svm", 0.5}}, alcohols(10)).verdicts.at(0);
  EXPECT_EQ(verdict.winner, "svm");
  EXPECT_THAT(verdict.headline, HasSubstr("The best model is SVM"));
  EXPECT_THAT(verdict.details,
              ElementsAre(HasSubstr("Clearly behind: GCN by "), HasSubstr("The blend")));
}

TEST(Verdict, NamesThoseThatCannotBeToldApart) {
  const auto verdict =
      report_of({{"mogat", 0.5}, {"attentivefp", 0.5}}, alcohols(), 1).verdicts.at(0);
  EXPECT_EQ(verdict.winner, std::nullopt);
  EXPECT_THAT(verdict.tied, ElementsAre(verdict.leader == "mogat" ? "attentivefp" : "mogat"));
  EXPECT_THAT(verdict.details, Contains(HasSubstr("declared beforehand")));
}

TEST(Verdict, CallsALeadProbableWhenOnlyTheAdjustmentLeavesItOpen) {
  int probable = 0;
  for (const double error : {0.5, 0.55, 0.6, 0.65, 0.7, 0.9}) {
    const auto document = report_of({{"svm", 0.5}, {"gcn", error}, {"mpnn", 2}}, alcohols(3), 1);
    const auto nearest = named(document, "assay-differences").rows.at(0);
    const auto passes = [&](int cell) { return std::stod(nearest[cell].data[0]) < kSignificance; };
    const auto& headline = document.verdicts.at(0).headline;
    const bool said = headline.contains("only probably ahead of GCN");
    EXPECT_EQ(said, passes(5) && !passes(6)) << headline;
    probable += said ? 1 : 0;
  }
  EXPECT_GT(probable, 0);
}

TEST(Verdict, SaysHowManySplitsWouldBeNeeded) {
  const Models models = {{"gcn", 0.7}, {"svm", 0.5}};
  EXPECT_THAT(
      report_of(models, alcohols(2), 1).verdicts.at(0).details,
      Contains(testing::ContainsRegex("2 splits are too few.* about [0-9]+ splits for GCN")));
  const auto single = report_of(models, alcohols(1), 1).verdicts.at(0);
  EXPECT_EQ(single.winner, std::nullopt);
  EXPECT_THAT(single.details, Contains(HasSubstr("One split is too few")));
}

TEST(Verdict, CallsIntervalsApproximateOnScaffoldAndGivenSplits) {
  for (const std::string kind : {"random", "kfold", "scaffold", "file"}) {
    auto table = alcohols();
    table.split_kind = kind;
    const auto said = join(report_of({{"svm", 0.5}}, table).verdicts.at(0).details);
    EXPECT_EQ(said.contains("approximate"), kind == "scaffold" || kind == "file");
  }
}

TEST(Report, OfAnUnfinishedStudyComparesOnSharedSplitsAndNamesNoWinner) {
  const auto document = report_of({{"svm", 0.3}, {"gcn", 1.5}, {"weave", 1}}, alcohols(10), 2, 18);
  EXPECT_EQ(document.verdicts.at(0).winner, std::nullopt);
  EXPECT_THAT(document.warnings,
              ElementsAre(HasSubstr("36 of 60 jobs"),
                          HasSubstr("GCN on 2 of 10 splits and Weave on 10 of 10 splits")));
  // The blend and two ensembles come last.
  EXPECT_THAT(column(named(document, "assay-scores"), "Splits"),
              ElementsAre("8", "8", "8", "0", "8", "8", "8"));
}

TEST(Report, CanBeMadeAtAnyStageOfAStudy) {
  for (int searches = 0; searches <= 6; ++searches) {
    const auto document = report_of({{"svm", 0.3}, {"gcn", 1.5, 1e6}}, alcohols(3), 2, searches);
    EXPECT_EQ(document.verdicts.at(0).leader.has_value(), searches > 0);
    const Scratch folder;
    write(document, folder.path());
    EXPECT_EQ(exists(folder.path() / "tables/assay-scores.csv"), searches > 0);
  }
}

TEST(Report, SetsAsideAModelWhoseTrialsAllFailed) {
  const auto document = report_of({{"svm", 0.5}, {"gcn", 0.1, 1e6, 1}});
  EXPECT_THAT(document.verdicts.at(0).details, Contains(HasSubstr("lack of results: GCN")));
  EXPECT_THAT(document.warnings, Contains("10 jobs failed."));
  EXPECT_EQ(named(document, "failures").rows.size(), 10);
}

TEST(Report, NeverShowsZeroForNoFlops) {
  const auto document = report_of({{"svm", 0.5}, {"gcn", 1, 1e6}}, alcohols(), 1);
  const auto cost = named(document, "assay-cost");
  EXPECT_THAT(column(cost, "Nominal FLOPs"), ElementsAre("–", "2.00 M", "–"));
  EXPECT_THAT(to_csv(cost), HasSubstr("\nsvm,,,,,"));
  EXPECT_EQ(named<Figure>(document, "assay-flops").panels.at(0).series.size(), 1);
  EXPECT_EQ(amount_cell(0).text, "–");
}

TEST(Report, FindsTheSettingThatMatters) {
  const auto settings = named(report_of({{"gcn", 1}}, alcohols(), 40), "assay-settings");
  const auto keys = column(settings, "Setting");
  ASSERT_EQ(keys.size(), 5);
  for (std::size_t i = 0; const auto& importance : column(settings, "Importance")) {
    EXPECT_EQ(std::stod(importance) > 0.2, keys[i++] == "learning_rate");
  }
}

TEST(Report, JudgesEachTargetOnItsOwnMeasuredRows) {
  auto table = alcohols(5, 2);
  for (std::size_t row = 0; row < table.smiles.size(); row += 2) table.measured.at(row, 1) = NAN;
  for (const int row : table.splits[0].test) table.measured.at(row, 1) = NAN;
  const auto document = report_of({{"svm", 0.5}}, table);
  EXPECT_EQ(document.verdicts.at(1).title, "assay: y1");
  EXPECT_EQ(column(named(document, "assay-target1-scores"), "Splits").at(0), "5");
  EXPECT_EQ(column(named(document, "assay-target2-scores"), "Splits").at(0), "4");
  const auto points =
      named<Figure>(document, "assay-target2-predictions").panels.at(0).series.at(0);
  EXPECT_THAT(points.x, testing::AllOf(Not(IsEmpty()), testing::Each(Not(testing::IsNan()))));
}

TEST(Report, KeepsThePapersFiguresForTheBuiltInEsol) {
  const Models models = {{"mogat", 0.5, 1e6}, {"attentivefp", 0.5, 1e6}};
  auto table = alcohols();
  table.name = "esol";
  EXPECT_THAT(named(report_of(models, table), "esol-published").rows, IsEmpty());

  table.units = {"log mol/L"};
  table.smiles[0] = "NNC";
  for (auto& split : table.splits) {
    for (auto* part : {&split.train, &split.valid, &split.test}) std::erase(*part, 0);
  }
  table.splits[3].train.insert(table.splits[3].train.begin(), 0);
  const auto document = report_of(models, table);
  EXPECT_EQ(column(named(document, "esol-published"), "Published").at(0), "0.478");
  const auto seen = column(named(document, "esol-paper-molecules"), "Seen in training");
  EXPECT_EQ(seen.at(0), "1 of 5 splits");
  EXPECT_EQ(seen.at(1), "no");
  EXPECT_THAT(column(named(document, "esol-klopman"), "ρ"), ElementsAre("", "1.00"));
  EXPECT_THAT(
      blocks<Paragraph>(document),
      Contains(testing::Field(&Paragraph::text, "AttentiveFP is not explained: it is lost.")));
}

TEST(Klopman, FindsItsGroups) {
  const auto molecule = chem::featurise("CNC1C(O)C1c1ccccc1N");
  std::string keys;
  for (std::size_t atom = 0; atom < molecule.atoms.size(); ++atom) {
    const auto group = klopman_group(molecule, atom);
    keys.append(group ? kKlopman[*group].key : "-").append(" ");
  }
  EXPECT_EQ(keys, "ch3 nh ring_c ring_c oh ring_c - - - - - - nh2 ");
}

TEST(Tables, KeepMarkupAsText) {
  const Table table{"t", "50% & more", {{"a_b", {"key"}}}, {{{"=*x|<b>\n\\end{table}$"}}}};
  EXPECT_EQ(to_markdown(table),
            "| a\\_b |\n| ---: |\n| =\\*x\\|\\<b\\> \\\\end{table}\\$ |\n\n50% \\& more\n");
  EXPECT_EQ(to_csv(table), "key\n\"'=*x|<b>\n\\end{table}$\"\n");
  EXPECT_THAT(to_latex(table), HasSubstr(R"(\caption{50\% \& more})"));
  EXPECT_THAT(
      to_latex(table),
      HasSubstr(R"(={*}x\textbar{}\textless{}b\textgreater{} \textbackslash{}end\{table\}\$ \\)"));
}

TEST(Digits, FollowTheSizeOfTheErrors) {
  EXPECT_EQ(Digits::for_size(0.58)(Summary{0.5834, 0.0412}), "0.583 ± 0.041");
  EXPECT_EQ(Digits::for_size(35)(-35.26), "−35.3");
  EXPECT_EQ(Digits::for_size(2e-9)(2.5e-9), "2.50e-09");
  EXPECT_EQ(Digits(2)(-0.001), "0.00");
}

}  // namespace
}  // namespace mogat::report
