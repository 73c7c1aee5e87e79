#include "tools/mutate/score.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "utest/report/printable.hpp"

namespace utest::mutate {
namespace {

constexpr std::array<std::string_view, 6> fate_names{"absent",  "unreached", "hidden",
                                                     "invalid", "survived",  "caught"};

std::string_view name_of(Fate fate) {
  return fate_names.at(static_cast<std::size_t>(fate));
}

struct Score {
  std::size_t caught = 0;
  std::size_t survivors = 0;
  std::size_t invalid = 0;
  std::size_t not_judged = 0;

  void add(Fate fate) {
    switch (fate) {
      case Fate::caught:
        ++caught;
        break;
      case Fate::survived:
      case Fate::unreached:
        ++survivors;
        break;
      case Fate::invalid:
        ++invalid;
        break;
      case Fate::absent:
      case Fate::hidden:
        ++not_judged;
    }
  }
  [[nodiscard]] std::size_t judged() const { return caught + survivors; }
  [[nodiscard]] double percent() const { return 100.0 * caught / judged(); }
};

std::map<std::string, Score> scores_of(const std::vector<Case>& cases) {
  std::map<std::string, Score> scores;
  for (const Case& item : cases)
    scores[item.fault->set].add(item.judgement.fate);
  return scores;
}

std::string section(std::string_view heading, const std::vector<Case>& cases,
                    const std::set<Fate>& fates) {
  std::string text;
  for (const auto& [fault, judgement] : cases) {
    if (!fates.contains(judgement.fate)) continue;
    text += description_of(*fault);
    text += fmt::format("  {:<9} on {}: {}\n", name_of(judgement.fate), judgement.device,
                        printable_line(judgement.evidence));
  }
  return text.empty() ? "" : fmt::format("\n== {}\n{}", heading, text);
}

}  // namespace

std::string description_of(const ScoredFault& fault) {
  return fmt::format("{}\n  rule      {}\n  fault     {}\n", fault.full_name(), fault.rule,
                     printable_line(fault.description()));
}

std::string report_of(const std::vector<Case>& cases) {
  std::string text = section("Not judged", cases, {Fate::absent, Fate::hidden}) +
                     section("Invalid", cases, {Fate::invalid}) +
                     section("Survivors", cases, {Fate::survived, Fate::unreached}) + '\n';
  for (const auto& [set, score] : scores_of(cases)) {
    const std::string percent =
        score.judged() == 0 ? "no score" : fmt::format("{:.1f}%", score.percent());
    text += fmt::format("{}: {}, {} caught, {} survived, {} invalid, {} not judged\n", set, percent,
                        score.caught, score.survivors, score.invalid, score.not_judged);
  }
  return text;
}

std::string table_of(const std::vector<Case>& cases) {
  std::string text;
  for (const auto& [fault, judgement] : cases) {
    std::string evidence = printable_line(judgement.evidence);
    std::ranges::replace(evidence, '\t', ' ');
    text += fmt::format("{}\t{}\t{}\t{}\n", fault->full_name(), name_of(judgement.fate),
                        judgement.device, evidence);
  }
  return text;
}

ExitStatus status_of(const std::vector<Case>& cases, double least_percent) {
  // Of all sets together, since a sample has only a few faults of each.
  Score score;
  for (const Case& item : cases)
    score.add(item.judgement.fate);
  if (score.invalid != 0) return exit_news;
  if (score.judged() == 0) return exit_all_skipped;
  return score.percent() < least_percent ? exit_news : exit_success;
}

}  // namespace utest::mutate
