#include "utest/builtins/builtin_test.hpp"

#include <algorithm>
#include <map>

#include "utest/builtins/dialect.hpp"
#include "utest/builtins/findings.hpp"
#include "utest/builtins/list_run.hpp"
#include "utest/builtins/operand_text.hpp"
#include "utest/builtins/single_call.hpp"
#include "utest/builtins/sweep_run.hpp"
#include "utest/harness/evidence.hpp"
#include "utest/harness/text.hpp"

namespace utest::builtins {
namespace {

const std::vector<ref::Builtin>& table() {
  static const std::vector<ref::Builtin> builtins = ref::all_builtins();
  return builtins;
}

const ref::Builtin& builtin_named(const std::string& name) {
  return *std::ranges::find(table(), name, &ref::Builtin::name);
}

/// The program of some tests of one batch.
struct SharedProgram {
  std::vector<std::string> tests;
  Source source;
  std::map<std::string, Placement> placements;
};

const SharedProgram& program_of(std::span<const std::string> tests, const Capabilities& device) {
  static SharedProgram last;  // Each test of a batch asks for the same one.
  if (std::ranges::equal(tests, last.tests)) return last;

  last = {};
  ProgramWriter writer(device);
  for (const std::string& name : tests) {
    const std::vector<ref::Operation> operations = builtin_named(name).operations();
    last.placements[name] = writer.add(overloads_of(operations), name.starts_with("math."));
  }
  const ref::Builtin& first = builtin_named(tests.front());
  last.source = {(tests.size() == 1 ? first.name : first.batch) + ".cl", writer.text(),
                 build_options(first.dialect, device)};
  last.tests.assign(tests.begin(), tests.end());
  return last;
}

BuiltinKernel kernel_for(Test& t) {
  Placement placement;
  const BatchSource source = [&](std::span<const std::string> tests) {
    const SharedProgram& shared = program_of(tests, t.capabilities());
    if (shared.placements.contains(t.name())) placement = shared.placements.at(t.name());
    return shared.source;
  };
  // At the exhaustive level a test is seldom run with the rest of its batch, and runs fastest
  // alone.
  const cl::Program program = t.level() == Level::exhaustive
                                  ? t.device().build(source({&t.name(), 1}))
                                  : t.batch_program(source);
  return {t.device(), program, placement};
}

/// What a level adds to the chosen cases.
std::optional<ref::Sweep> sweep_for(Test& t, const ref::Operation& operation) {
  const std::uint64_t seed = t.random().next();
  const auto is_byte = [](const ref::Operand& operand) { return operand.type.bits == 8; };
  // Samples cost in proportion to their size, and a repeated scalar adds little to test.
  const std::size_t inputs = operation.input_types().size();
  const int fewer = operation.has_uniform_argument() ? 6 : inputs > 3 ? std::bit_width(inputs) : 0;

  if (t.level() == Level::minimal || !t.given_inputs().empty()) return std::nullopt;
  if (t.level() == Level::exhaustive)
    return ref::Sweep(operation, seed, 32, std::uint64_t{1} << (32 - fewer));
  if (t.level() == Level::full)
    return ref::Sweep(operation, seed, 24, std::uint64_t{1} << (22 - fewer));
  const ref::Sweep sweep(operation, seed,
                         std::ranges::all_of(operation.arguments, is_byte) ? 24 : 16, 0);
  return sweep.is_exhaustive() ? std::optional(sweep) : std::nullopt;
}

void in_subcase(Test& t, std::span<const std::string> labels, const std::function<void()>& body) {
  if (labels.empty()) return body();
  const std::vector<std::string> label = split(labels.front(), "=");
  t.subcase(label.at(0), label.at(1), [&] { in_subcase(t, labels.subspan(1), body); });
}

class BuiltinTest {
 public:
  BuiltinTest(Test& t, const ref::Builtin& builtin)
      : t_(t),
        operations_(builtin.operations()),
        overloads_(overloads_of(operations_)),
        arithmetic_(arithmetic_of(builtin.dialect, t.capabilities())),
        kernel_(kernel_for(t)) {}

  void run() {
    std::optional<Misfit> misfit;
    for (const ref::Operation& operation : operations_) {
      try {
        run(operation);
      } catch (const Misfit& error) {
        if (!misfit) misfit = error;  // The operands may suit another width of a function like dot.
      }
    }
    if (misfit && operations_run_ == 0) throw Misfit(*misfit);
    if (worst_) t_.report_worst_error(worst_error_of(worst_->first, worst_->second));
  }

 private:
  ref::CaseList cases_for(const ref::Operation& operation) {
    constexpr std::size_t minimal_cases = 240;
    if (!t_.given_inputs().empty()) return parse_cases(operation, t_.given_inputs());
    return ref::chosen_cases(operation, t_.random().next(),
                             t_.level() == Level::minimal ? minimal_cases : SIZE_MAX);
  }

  void run(const ref::Operation& operation) {
    ListRun list(t_, operation, ref::padded(operation, cases_for(operation)));
    std::vector<Overload> ran;
    for (const Overload& overload : overloads_) {
      if (overload.operation != &operation) continue;
      in_subcase(t_, split(overload.labels(), " "), [&] {
        list.run(kernel_, overload, ran.size());
        ran.push_back(overload);
      });
    }
    const std::optional<ref::Sweep> sweep = sweep_for(t_, operation);
    const auto share_done = [this, before = operations_run_++](double fraction) {
      t_.progress((static_cast<double>(before) + fraction) /
                  static_cast<double>(operations_.size()));
    };
    if (ran.empty()) return;

    ref::Checker checker(operation, arithmetic_, ran.size());
    list.check(checker);
    std::vector<ref::Score> scores = checker.scores();
    if (!t_.given_inputs().empty()) note_results(list, ran, checker);
    if (sweep) {
      const std::vector<ref::Score> more =
          run_sweep(t_, {kernel_, ran, *sweep, arithmetic_, share_done});
      for (std::size_t index = 0; index < ran.size(); ++index)
        scores[index].add(more[index]);
    }
    for (std::size_t index = 0; index < ran.size(); ++index) {
      report(ran[index], scores[index], list.looks_unwritten(index),
             [&](const ref::Example& example) {
               describe_wrong_result(list, index, checker, example);
             });
    }
  }

  void note_results(const ListRun& list, const std::vector<Overload>& ran,
                    const ref::Checker& checker) {
    for (std::size_t index = 0; index < ran.size(); ++index) {
      const ref::ResultRow& row = *std::ranges::find(list.rows(), index, &ref::ResultRow::overload);
      const std::size_t step =
          ran[index].operation->has_uniform_argument() ? ref::cases_per_run : 1;
      for (std::size_t given = 0; given < t_.given_inputs().size(); ++given) {
        ref::Example example{
            ref::case_at(list.inputs(), given * step), ref::case_at(row.outputs, given * step), {}};
        example.judgement = checker.judge(example.inputs, example.outputs);
        t_.note(result_note(ran[index], example));
      }
    }
  }

  void report(const Overload& overload, const ref::Score& score, bool looks_unwritten,
              const ExampleHandler& describe) {
    t_.record(std::nullopt, score.checked);
    if (score.worst && (!worst_ || score.worst->judgement.error->share() >
                                       worst_->second.judgement.error->share())) {
      worst_ = {overload, *score.worst};
    }
    if (score.flaws.empty() && !looks_unwritten) return;
    in_subcase(t_, split(overload.labels(), " "), [&] {
      t_.expect(!looks_unwritten, overload.signature() + " stores its results");
      report_flaws(t_, overload, score, describe);
    });
  }

  Test& t_;
  const std::vector<ref::Operation> operations_;
  const std::vector<Overload> overloads_;
  const ref::Arithmetic arithmetic_;
  const BuiltinKernel kernel_;
  std::size_t operations_run_ = 0;
  std::optional<std::pair<Overload, ref::Example>> worst_;
};

void run_builtin(Test& t, const ref::Builtin& builtin) {
  if (!evidence::wants_smallest() || t.given_inputs().empty()) return BuiltinTest(t, builtin).run();
  const std::vector<ref::Operation> operations = builtin.operations();
  for (const Overload& overload : overloads_of(operations)) {
    in_subcase(t, split(overload.labels(), " "), [&] {
      run_single_call(t, overload, arithmetic_of(builtin.dialect, t.capabilities()),
                      build_options(builtin.dialect, t.capabilities()));
    });
  }
}

}  // namespace

void register_tests(Location where) {
  for (const ref::Builtin& builtin : table()) {
    TestInfo info{.name = builtin.name,
                  .rule = std::string(builtin.rule),
                  .needs = needs_of(builtin),
                  .batch = builtin.batch,
                  .takes_input = true};
    register_test(
        std::move(info), [&builtin](Test& t) { run_builtin(t, builtin); }, where);
  }
}

}  // namespace utest::builtins
