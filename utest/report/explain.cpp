#include "utest/report/explain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "utest/harness/digest.hpp"
#include "utest/harness/text.hpp"
#include "utest/report/printable.hpp"

namespace utest {
namespace {

std::string_view name_of(FindingKind kind) {
  switch (kind) {
    case FindingKind::wrong_value:
      return "wrong_value";
    case FindingKind::wrong_status:
      return "wrong_status";
    case FindingKind::assertion:
      return "assertion";
    case FindingKind::guard_damaged:
      return "guard_damaged";
    case FindingKind::api_error:
      return "api_error";
    case FindingKind::out_of_resources:
      return "out_of_resources";
    case FindingKind::build_failure:
      return "build_failure";
    case FindingKind::missing_program:
      return "missing_program";
    case FindingKind::no_checks:
      return "no_checks";
    case FindingKind::exception:
      return "exception";
    case FindingKind::blocked:
      return "blocked";
    case FindingKind::crash:
      return "crash";
    case FindingKind::early_exit:
      return "early_exit";
    case FindingKind::timeout:
      return "timeout";
  }
  return "unknown";
}

std::string text_of(const Value& value) {
  using Kind = ValueType::Kind;
  if (value.type.kind == Kind::text) return fmt::format("\"{}\"", value.text);
  const std::string bits = fmt::format("0x{:0{}x}", value.bits, 2 * value.type.size);
  if (value.type.kind == Kind::floating) {
    const double number = value.as_double();
    const std::string decimal = value.type.size == sizeof(double)
                                    ? fmt::format("{}", number)
                                    : fmt::format("{}", static_cast<float>(number));
    return fmt::format("{} ({:a}, bits {})", decimal, number, bits);
  }
  const std::string decimal = value.type.kind == Kind::signed_integer
                                  ? std::to_string(value.as_signed())
                                  : std::to_string(value.bits);
  return value.text.empty() ? fmt::format("{} ({})", decimal, bits)
                            : fmt::format("{} ({})", value.text, decimal);
}

std::string wrong_values(const Finding& finding) {
  if (finding.total <= 1) return fmt::format("{} is wrong", finding.subject);
  return fmt::format("{} of {} values of {} {} wrong", finding.wrong, finding.total,
                     finding.subject, finding.wrong == 1 ? "is" : "are");
}

/// The end of a sentence on a crash or hang, with the call that was in progress.
std::string during(const Finding& finding) {
  return finding.position.empty() ? "" : " " + finding.position;
}

bool is_fatal(const Finding& finding) {
  return finding.kind >= FindingKind::crash;
}

bool names_a_call(const Finding& finding) {
  return finding.kind == FindingKind::api_error || finding.kind == FindingKind::out_of_resources;
}

std::string explain_values(const Finding& finding) {
  std::string text;
  for (const NamedValue& input : finding.inputs)
    text += labelled(input.name, text_of(input.value));
  std::vector<std::string> allowed(finding.allowed.size());
  std::ranges::transform(finding.allowed, allowed.begin(), text_of);
  if (!allowed.empty()) text += labelled("expected", fmt::format("{}", fmt::join(allowed, " or ")));
  if (finding.actual && !names_a_call(finding))
    text += labelled("actual", text_of(*finding.actual));
  if (const auto& deviation = finding.deviation) {
    const std::string_view unit = deviation->in_ulp ? " ulp" : "";
    text += labelled("error", fmt::format("{:.6g}{}; the limit is {:.6g}{}", deviation->error, unit,
                                          deviation->limit, unit));
  }
  return text;
}

std::string explain_one(const Finding& finding) {
  std::string text = headline(finding) + '\n';
  if (!finding.subcase.empty()) text += labelled("subcase", finding.subcase);
  if (!finding.position.empty() && !is_fatal(finding)) {
    text += labelled(finding.wrong > 1 ? "first at" : "at", finding.position);
  }
  text += explain_values(finding);
  // One byte in 128 equals a pattern by chance, so only a majority says anything.
  if (2 * finding.poisoned > finding.wrong) {
    text +=
        labelled("poison", fmt::format("{} of the wrong values equal the output's initial fill, "
                                       "as if never written",
                                       finding.poisoned));
  }
  if (!finding.detail.empty() && finding.kind != FindingKind::blocked) {
    text += labelled(finding.kind == FindingKind::build_failure ? "log" : "detail", finding.detail);
  }
  if (!finding.file.empty()) {
    text += labelled("checked", fmt::format("{}:{}", finding.file, finding.line));
  }
  return text;
}

/// Nothing that a CSV file, or a comment in one, gives a meaning to.
std::string plain(std::string text) {
  const auto is_special = [](char c) {
    return c < ' ' || c > '~' || std::string_view(",;#\"").find(c) != std::string_view::npos;
  };
  std::ranges::replace_if(text, is_special, '_');
  return text;
}

}  // namespace

Status status_of(const Outcome& outcome) {
  if (outcome.has(FindingKind::timeout)) return Status::timeout;
  if (outcome.has(FindingKind::crash) || outcome.has(FindingKind::early_exit)) return Status::crash;
  if (!outcome.findings.empty() || !outcome.completion) return Status::fail;
  return outcome.completion->skip_reason.empty() ? Status::pass : Status::skip;
}

std::string headline(const Finding& finding) {
  const std::string& subject = finding.subject;
  switch (finding.kind) {
    case FindingKind::wrong_value:
      return wrong_values(finding);
    case FindingKind::wrong_status:
      return fmt::format("{} gave the wrong status", subject);
    case FindingKind::assertion:
      return fmt::format("this does not hold: {}", subject);
    case FindingKind::guard_damaged:
      return fmt::format("something wrote {} {}", counted(finding.wrong, "byte"), subject);
    case FindingKind::api_error:
    case FindingKind::out_of_resources:
      return fmt::format("{} failed{}", subject,
                         finding.actual ? " with " + text_of(*finding.actual) : "");
    case FindingKind::build_failure:
      return fmt::format("the driver did not build {}", subject);
    case FindingKind::missing_program:
      return fmt::format("there is no {}.bin or .spv. --export-programs writes its source",
                         subject);
    case FindingKind::no_checks:
      return "the test made no check";
    case FindingKind::exception:
      return "the test threw an exception";
    case FindingKind::blocked:
      return finding.detail;
    case FindingKind::crash:
      return fmt::format("the process died of {}{}", subject, during(finding));
    case FindingKind::early_exit:
      return fmt::format("the process exited with status {}{}", subject, during(finding));
    case FindingKind::timeout:
      return fmt::format("there was no progress for {}{}", subject, during(finding));
  }
  return subject;
}

std::string explain(std::span<const Finding> findings) {
  constexpr std::size_t max_explained = 3;
  constexpr std::size_t max_named = 12;
  std::string text;
  std::vector<std::string> other_subcases;
  std::size_t others = 0;
  for (std::size_t i = 0; i < findings.size(); ++i) {
    const Finding& finding = findings[i];
    if (i < max_explained || is_fatal(finding)) {
      text += explain_one(finding);
      continue;
    }
    ++others;
    const bool is_new = std::ranges::count(other_subcases, finding.subcase) == 0;
    if (is_new && !finding.subcase.empty() && other_subcases.size() <= max_named) {
      other_subcases.push_back(finding.subcase);
    }
  }
  if (other_subcases.size() > max_named) other_subcases.back() = "and others";
  if (others != 0) {
    text += fmt::format("{} failed too{}{}\n", counted(others, "more check"),
                        other_subcases.empty() ? "" : ", in ", fmt::join(other_subcases, ", "));
  }
  return text;
}

std::string symptom_of(std::span<const Finding> findings) {
  std::map<std::string, std::set<std::string>> subcases_by_kind;
  for (const Finding& finding : findings) {
    std::string kind(name_of(finding.kind));
    if (names_a_call(finding) || finding.kind == FindingKind::wrong_status) {
      kind += ":" + finding.subject.substr(0, finding.subject.find(' '));
    }
    if (!finding.aspect.empty()) kind += ":" + finding.aspect;
    std::set<std::string>& subcases = subcases_by_kind[kind];
    if (!finding.subcase.empty()) subcases.insert(finding.subcase);
  }
  std::vector<std::string> parts;
  parts.reserve(subcases_by_kind.size());
  for (const auto& [kind, subcases] : subcases_by_kind) {
    parts.push_back(subcases.empty() ? kind
                                     : fmt::format("{}[{}]", kind, fmt::join(subcases, "|")));
  }
  constexpr std::size_t max_length = 160;
  std::string symptom = plain(fmt::format("{}", fmt::join(parts, " ")));
  if (symptom.size() <= max_length) return symptom;
  return fmt::format("{}...{:016x}", symptom.substr(0, max_length), digest_of(symptom));
}

std::string labelled(std::string_view label, std::string_view text) {
  constexpr std::size_t column = 12;
  const std::string lines = indented(text.empty() ? " " : text, std::string(column, ' '));
  return fmt::format("  {:<{}} {}", label, column - 3, lines.substr(column));
}

std::string describe(const WorstError& worst) {
  const std::string limit =
      worst.limit ? fmt::format("of the {:.6g} allowed", *worst.limit) : "with no limit";
  return fmt::format("{:.4g}{}{} {}, in {}", worst.error, worst.unit.empty() ? "" : " ", worst.unit,
                     limit, worst.call);
}

std::string details_of(const TestRecord& test) {
  std::string text = indented(test.message, "");
  if (!test.output.empty()) text += labelled("output", indented(trimmed(test.output), "| "));
  if (!test.baseline.empty()) text += labelled("baseline", test.baseline);
  if (!test.reproducer.empty()) text += labelled("repro", test.reproducer);
  return printable(text);
}

}  // namespace utest
