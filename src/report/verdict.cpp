#include "report/verdict.hpp"

#include <algorithm>
#include <array>
#include <format>

#include "core/error.hpp"

namespace mogat::report {
namespace {

using Sentences = std::vector<std::string>;

std::string label(const Standings& standings, std::size_t index) {
  const auto& name = standings.entries[index].name();
  return name == kFloor ? "the training mean" : model_label(name);
}

// From the weakest evidence to the strongest. The middle one is a gap whose own interval excludes
// zero, but which is not significant once adjusted.
constexpr std::array kEvidence = {
    "Behind, but within chance",
    "Probably behind, though not significantly once the number of comparisons is allowed for",
    "Clearly behind"};

std::size_t evidence(const Comparison& pair) {
  if (pair.significant()) return 2;
  return pair.test.p_value() < kSignificance ? 1 : 0;
}

std::string headline(const Standings& standings, const Verdict& verdict) {
  const auto leader = label(standings, 0);
  auto rmse = standings.digits(summarise(standings.scores(standings.entries[0])));
  if (!standings.unit().empty()) rmse += " " + standings.unit();
  const auto score = std::format("a test RMSE of {} over {}", rmse, standings.splits_phrase());
  if (!standings.finished)
    return std::format("No verdict yet. So far {} leads, with {}.", leader, score);
  if (standings.compared().size() == 1) {
    return std::format("There is nothing to compare: {} has {}.", leader, score);
  }
  if (verdict.winner) return std::format("The best model is {}, with {}.", leader, score);
  std::array<std::vector<std::string>, kEvidence.size()> rivals;
  for (const auto& pair : standings.ranking.against_leader()) {
    rivals[evidence(pair)].push_back(label(standings, pair.worse));
  }
  Sentences doubts;
  if (!rivals[0].empty()) doubts.push_back("cannot be told apart from " + listed(rivals[0]));
  if (!rivals[1].empty()) doubts.push_back("is only probably ahead of " + listed(rivals[1]));
  return std::format("No clear winner: {} leads, with {}, but {}.", leader, score,
                     join(doubts, ", and "));
}

void describe_gaps(const Standings& standings, Sentences& sentences) {
  std::array<std::vector<std::string>, kEvidence.size()> groups;
  bool untested = true;
  for (const auto& pair : standings.ranking.against_leader()) {
    auto& gaps = groups[evidence(pair)];
    auto gap = label(standings, pair.worse) + " by " + standings.digits(pair.test.difference.mean);
    if (pair.test.possible()) {
      untested = false;
      gap += std::format(" ({}{})", gaps.empty() ? "95% interval " : "",
                         standings.digits(pair.test.interval()));
    }
    gaps.push_back(gap);
  }
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (groups[i].empty()) continue;
    sentences.push_back(
        std::format("{}: {}.", untested ? "Behind" : kEvidence[i], join(groups[i], "; ")));
  }
}

void describe_declared(const Standings& standings, Sentences& sentences) {
  const auto& pairs = standings.ranking.comparisons;
  const auto pair = std::ranges::find_if(pairs, &Comparison::declared);
  if (pair == pairs.end() || !pair->test.possible()) return;
  sentences.push_back(std::format(
      "The comparison declared beforehand: {} is ahead of {} by {} (95% interval {}, {}), which "
      "is {}.",
      label(standings, pair->better), label(standings, pair->worse),
      standings.digits(pair->test.difference.mean), standings.digits(pair->test.interval()),
      p_phrase(pair->adjusted_p), pair->significant() ? "significant" : "within chance"));
}

void describe_power(const Standings& standings, Sentences& sentences) {
  const auto splits = std::ssize(standings.entries[0].splits);
  std::vector<std::string> reachable;
  std::vector<std::string> beyond;
  std::vector<std::string> untestable;
  for (const auto& pair : standings.ranking.against_leader()) {
    if (pair.significant()) continue;
    const auto rival = label(standings, pair.worse);
    if (!pair.test.possible()) {
      untestable.push_back(rival);
    } else if (const auto needed = pair.test.splits_needed(pair.significance)) {
      reachable.push_back(
          std::format("{} splits for {}", std::max<long>(*needed, splits + 1), rival));
    } else {
      beyond.push_back(rival);
    }
  }
  if (!untestable.empty()) {
    sentences.push_back(
        splits == 1
            ? "One split is too few for any test: it takes at least 2, and 5 or more to be useful."
            : std::format("The gap to {} is the same on every split, so it cannot be tested.",
                          listed(untestable)));
  }
  if (!reachable.empty()) {
    sentences.push_back(std::format(
        "{} splits are too few. To show gaps of the size seen, 80% of the time, takes about {}.",
        splits, listed(reachable)));
  }
  if (!beyond.empty()) {
    sentences.push_back(std::format(
        "No number of splits would reliably show a gap as small as that to {}: it takes more "
        "molecules.",
        listed(beyond)));
  }
}

void describe_blend(const Standings& standings, Sentences& sentences) {
  const auto* blend = standings.blend();
  if (blend == nullptr) return;
  sentences.push_back(std::format("The blend of the models has a test RMSE of {}.",
                                  standings.digits(summarise(standings.scores(*blend)))));
}

void describe_limits(const Standings& standings, Sentences& sentences) {
  const auto planned = standings.table->splits.size();
  if (const auto used = standings.entries[0].splits.size(); used < planned) {
    sentences.push_back(std::format(
        "These models all have a test score on only {} of the {} splits.", used, planned));
  }
  std::vector<std::string> aside;
  for (auto i = standings.compared().size(); i < standings.entries.size(); ++i) {
    aside.push_back(label(standings, i));
  }
  if (!aside.empty())
    sentences.push_back("Not compared, for lack of results: " + listed(aside) + ".");
  if (standings.approximate()) {
    sentences.push_back(std::format(
        "The intervals are approximate: the test assumes random splits, and these {}.",
        standings.table->split_kind == "file" ? "came from a file" : "keep scaffolds together"));
  }
}

}  // namespace

Verdict judge(const Standings& standings) {
  Verdict verdict{.dataset = standings.table->name,
                  .target = standings.table->target_names[standings.target],
                  .title = standings.title()};
  if (standings.compared().empty()) {
    verdict.headline =
        standings.finished ? "No model has a test score." : "No model has a test score yet.";
    return verdict;
  }
  verdict.leader = standings.entries[0].name();
  if (standings.finished && standings.ranking.winner()) verdict.winner = verdict.leader;
  for (const auto& pair : standings.ranking.against_leader()) {
    if (!pair.significant()) verdict.tied.push_back(standings.entries[pair.worse].name());
  }
  verdict.headline = headline(standings, verdict);
  describe_gaps(standings, verdict.details);
  describe_declared(standings, verdict.details);
  describe_power(standings, verdict.details);
  describe_blend(standings, verdict.details);
  describe_limits(standings, verdict.details);
  return verdict;
}

}  // namespace mogat::report
