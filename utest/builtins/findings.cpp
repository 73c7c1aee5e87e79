#include "utest/builtins/findings.hpp"

#include <fmt/format.h>

#include "utest/builtins/operand_text.hpp"

namespace utest::builtins {
namespace {

std::string aspect_of(ref::Flaw flaw) {
  if (flaw == ref::Flaw::accuracy) return "accuracy";
  if (flaw == ref::Flaw::edge_case) return "edge_case";
  if (flaw == ref::Flaw::subnormal) return "subnormal";
  return flaw == ref::Flaw::zero_sign ? "zero_sign" : "";
}

/// "a", or "a.s0" and so on for an operand that is a vector in each case.
std::vector<std::string> element_names(const std::vector<ref::Operand>& operands,
                                       const std::vector<std::string>& names) {
  std::vector<std::string> elements;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const int count = operands[index].count;
    for (int element = 0; element < count; ++element) {
      elements.push_back(count == 1 ? names[index]
                                    : fmt::format("{}.s{:x}", names[index], element));
    }
  }
  return elements;
}

std::string position_of(const Overload& overload, const ref::Example& example) {
  const ref::Operation& operation = *overload.operation;
  const std::string output =
      element_names(operation.results, {"the result", "*p"})[example.judgement.output];
  return overload.width == 1 ? output : fmt::format("lane {} of {}", example.lane, output);
}

/// A lane's result may depend on its neighbours, so all of them are given.
std::string repeating_options(const Overload& overload, const ref::Example& example) {
  const std::vector<ref::Scalar> types = overload.operation->input_types();
  std::string options;
  for (std::size_t first = 0; first < example.whole_call.size(); first += types.size()) {
    options +=
        " --input=" + text_of(types, std::span(example.whole_call).subspan(first, types.size()));
  }
  return "for this call alone, add" + options;
}

Finding finding_of(const Overload& overload, const ref::Flaws& flaws, std::uint64_t checked) {
  const ref::Operation& operation = *overload.operation;
  const ref::Example& example = flaws.first;
  const ref::Judgement& judgement = example.judgement;
  const ref::Scalar result_type = operation.output_types()[judgement.output];
  Finding finding{.kind = FindingKind::wrong_value,
                  .subject = overload.signature(),
                  .aspect = aspect_of(judgement.flaw),
                  .position = position_of(overload, example),
                  .allowed = {value_of(result_type, judgement.expected)},
                  .actual = value_of(result_type, example.outputs[judgement.output]),
                  .wrong = flaws.count,
                  .total = checked,
                  .detail = repeating_options(overload, example)};
  if (const std::optional<ref::Error>& error = judgement.error)
    finding.deviation = {error->size, error->limit, error->in_ulp};

  const std::vector<std::string> names = element_names(operation.arguments, {"a", "b", "c", "d"});
  const std::vector<ref::Scalar> types = operation.input_types();
  for (std::size_t input = 0; input < names.size(); ++input) {
    finding.inputs.push_back({names[input], value_of(types[input], example.inputs[input])});
  }
  return finding;
}

std::string call_of(const Overload& overload, const ref::Example& example) {
  return fmt::format("{} of {}", overload.expression(),
                     text_of(overload.operation->input_types(), example.inputs));
}

}  // namespace

void report_flaws(Test& t, const Overload& overload, const ref::Score& score,
                  const ExampleHandler& describe) {
  for (const auto& [flaw, flaws] : score.flaws) {
    describe(flaws.first);
    t.record(finding_of(overload, flaws, score.checked), 0, {"", 0});
  }
}

WorstError worst_error_of(const Overload& overload, const ref::Example& example) {
  const ref::Error error = example.judgement.error.value();
  return {.error = error.size,
          .limit = std::isinf(error.limit) ? std::nullopt : std::optional(error.limit),
          .unit = error.in_ulp ? "ulp" : "",
          .call = fmt::format("{} ({})", call_of(overload, example), overload.labels())};
}

std::string result_note(const Overload& overload, const ref::Example& example) {
  const std::vector<ref::Scalar> types = overload.operation->output_types();
  std::string note = fmt::format("{}: {} gives {}", overload.labels(), call_of(overload, example),
                                 text_of(types, example.outputs));
  if (types[0].is_float())
    note += fmt::format(" ({:.{}g})", ref::to_double(types[0], example.outputs[0]),
                        types[0].precision * 3 / 10 + 2);
  if (const std::optional<ref::Error>& error = example.judgement.error) {
    note += fmt::format(", off by {:.4g}{}", error->size, error->in_ulp ? " ulp" : "");
  }
  return note;
}

}  // namespace utest::builtins
