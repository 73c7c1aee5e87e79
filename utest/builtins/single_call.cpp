#include "utest/builtins/single_call.hpp"

#include "utest/builtins/findings.hpp"
#include "utest/builtins/operand_text.hpp"
#include "utest/harness/evidence.hpp"

namespace utest::builtins {
namespace {

/// The given cases in the lanes of one call, repeated if they are fewer.
ref::CaseList one_vector(const Overload& overload, const std::vector<std::string>& given) {
  const ref::Operation& operation = *overload.operation;
  const auto inputs = std::ssize(operation.input_types());
  ref::CaseList cases;
  for (int lane = 0; lane < overload.width; ++lane) {
    const ref::CaseList one = parse_cases(operation, {given[lane % given.size()]});
    cases.insert(cases.end(), one.begin(), one.begin() + inputs);
  }
  return cases;
}

/// A search around the expected value would miss them. What is right for one result may depend on
/// the others, on which operands are flushed, on the kind of a NaN, and on whether steps are fused.
bool may_have_distant_results(const ListRun& list, const ref::Example& example) {
  if (example.outputs.size() > 1) return true;
  std::size_t floats = 0;
  for (std::size_t index = 0; index < example.inputs.size(); ++index) {
    const ref::Scalar type = list.inputs()[index].type;
    if (!type.is_float()) continue;
    if (type.is_subnormal(example.inputs[index]) || type.is_nan(example.inputs[index])) return true;
    ++floats;
  }
  return floats > 2;
}

}  // namespace

void describe_wrong_result(const ListRun& list, std::size_t overload_index,
                           const ref::Checker& checker, const ref::Example& example) {
  if (evidence::listener == nullptr) return;
  const std::size_t output = example.judgement.output;
  const auto is_right = [&](const Value& value) {
    std::vector<ref::Bits> outputs = example.outputs;
    outputs[output] = value.bits;
    const ref::Judgement judgement = checker.judge(example.inputs, outputs);
    return judgement.flaw == ref::Flaw::none || judgement.output > output;
  };
  for (const ref::ResultRow& row : list.rows()) {
    for (std::size_t index = 0; row.overload == overload_index && index < list.count(); ++index) {
      if (ref::case_at(row.outputs, index) != example.outputs ||
          ref::case_at(list.inputs(), index) != example.inputs)
        continue;
      const ref::Column result = row.outputs[output].from(index);
      const std::span<const std::byte> array = list.array_around(result.data);
      evidence::Allowed allowed =
          evidence::accepted_by(value_of(result.type, example.judgement.expected), is_right);
      allowed.is_complete = !may_have_distant_results(list, example);
      evidence::listener->wrong_element(
          array, reinterpret_cast<const std::byte*>(result.data) - array.data(),
          value_of(result.type, example.outputs[output]), allowed);
      return;
    }
  }
  evidence::listener->unlinked();
}

void run_single_call(Test& t, Overload overload, const ref::Arithmetic& arithmetic,
                     const std::string& build_options) {
  const ref::CaseList cases = one_vector(overload, t.given_inputs());
  overload.number = 0;
  ProgramWriter writer(t.capabilities());
  const Placement placement = writer.add({&overload, 1}, true);
  const cl::Program program = t.device().build({t.name() + ".cl", writer.text(), build_options});

  t.device().set_safeguards(false);
  ListRun list(t, *overload.operation, cases, ListRun::Lanes::one_each);
  list.run({t.device(), program, placement}, overload, 0);
  ref::Checker checker(*overload.operation, arithmetic, 1);
  list.check(checker);
  t.record(std::nullopt, checker.scores()[0].checked);
  report_flaws(t, overload, checker.scores()[0], [&](const ref::Example& example) {
    describe_wrong_result(list, 0, checker, example);
  });
}

}  // namespace utest::builtins
