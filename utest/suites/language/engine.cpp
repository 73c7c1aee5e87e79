#include "utest/suites/language/engine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace utest::language {
namespace {

constexpr Word unwritten = 0xCDCD'CDCD;

std::map<std::string, Case>& cases() {
  static std::map<std::string, Case> by_name;
  return by_name;
}

bool is_thorough(const Test& t) {
  return t.level() >= Level::full;
}

Source program_source(const Test& t, std::span<const std::string> tests, const Build& build) {
  Source source = load_source("language/case_prelude.clh", build.options());
  source.name = cases().at(tests.front()).info.batch;
  std::set<std::string> declared;
  for (const std::string& test : tests) {
    const Case& row = cases().at(test);
    if (!row.dialect.includes(build.standard, t.capabilities())) continue;
    const KernelText text = row.text();
    for (const std::string& declaration : text.declarations) {
      if (declared.insert(declaration).second) source.text += declaration;
    }
    source.text += fmt::format("\nkernel {} void {}(PARAMETERS) {{\n  PROLOGUE({});\n{}}}\n",
                               text.attributes, kernel_name(test), row.slots, text.body);
  }
  return source;
}

/// Half are random. The rest lie where comparisons, carries and saturation change their minds.
Word operand(Random& random) {
  const auto any = static_cast<Word>(random.next());
  const auto near = static_cast<Word>(random.between(-1, 1));
  switch (random.between(0, 7)) {
    case 0:
      return near;
    case 1:
      return (Word{1} << any % 32) + near;
    case 2:
      return std::array<Word, 4>{0x80, 0x8000, 0x8000'0000, 0xFFFF'8000}[any % 4] + near;
    case 3:
      return any >> random.between(8, 31);
    default:
      return any;
  }
}

Launch make_launch(const Case& row, Word members, Word turn, Random& random) {
  constexpr std::size_t words = groups_per_launch * MAX_MEMBERS * ROW;
  Launch launch{.members = members,
                .slots = row.slots,
                .turn = turn,
                .u = static_cast<Word>(random.next()),
                .v = static_cast<Word>(random.between(1, members)),
                .table = random.integers<Word>(ROW),
                .in = random.integers<Word>(words),
                .data = random.integers<Word>(words),
                .out = std::vector(groups_per_launch * members * row.slots, unwritten)};
  for (std::size_t start = 0; start < words; start += ROW) {
    const std::span operands = std::span(launch.in).subspan(start, ROW);
    operands[0] = operand(random);
    operands[1] = random.between(0, 7) == 0 ? operands[0] : operand(random);
    operands[2] = operand(random);
    if (row.shape_operands) row.shape_operands(operands, random);
  }
  return launch;
}

struct Trial {
  Launch before;
  Launch after;
};

/// The same for every build, so the model runs once for each size of group.
class Trials {
 public:
  Trials(Test& t, const Case& row)
      : row_(row), is_thorough_(is_thorough(t)), seed_(t.random().next()) {}

  const std::vector<Trial>& for_groups_of(Word members) {
    std::vector<Trial>& trials = by_members_[members];
    if (!trials.empty()) return trials;
    Random random(seed_, std::to_string(members));
    for (Word turn = 0; turn < (is_thorough_ ? 8 : 1) * row_.turns; ++turn) {
      Launch launch = make_launch(row_, members, turn, random);
      trials.push_back({launch, outcome_of(row_.model, launch)});
    }
    return trials;
  }

 private:
  const Case& row_;
  bool is_thorough_;
  std::uint64_t seed_;
  std::map<Word, std::vector<Trial>> by_members_;
};

std::vector<NamedValue> operands_of(const Launch& launch, std::size_t group, std::size_t me) {
  const Word* in = &launch.in[(group * MAX_MEMBERS + me) * ROW];
  const std::string place =
      fmt::format("{} of {} in group {}, turn {}", me, launch.members, group, launch.turn);
  return {{"me", Value::of(place)}, {"x", Value::of(in[0])},    {"y", Value::of(in[1])},
          {"z", Value::of(in[2])},  {"u", Value::of(launch.u)}, {"v", Value::of(launch.v)}};
}

std::vector<NamedValue> explain_result(const Case& row, const Launch& launch, std::size_t index) {
  const std::size_t item = index / launch.slots;
  const Origin origin = origin_of(row.model, launch, index);
  std::string text(origin.expression.empty() ? "nothing should be written" : origin.expression);
  if (origin.line != 0) text += fmt::format(" (line {})", origin.line);
  std::vector<NamedValue> values =
      operands_of(launch, item / launch.members, item % launch.members);
  values.insert(values.begin(), {"result", Value::of(text)});
  return values;
}

bool check_trial(Test& t, const Case& row, const cl::Kernel& kernel, const Trial& trial) {
  const Launch& launch = trial.before;
  Buffer<Word> in = t.input(launch.in);
  Buffer<Word> table = t.input(launch.table);
  Buffer<Word> data = t.in_out(launch.data);
  Buffer<Word> out = t.in_out(launch.out);
  t.run(kernel, {groups_per_launch * launch.members, launch.members},
        {in, table, data, out, cl::Local(CELLS * sizeof(Word)), launch.u, launch.v, launch.turn});

  const auto of_result = [&](std::size_t index) { return explain_result(row, launch, index); };
  const auto of_data = [&](std::size_t index) {
    std::vector<NamedValue> values =
        operands_of(launch, index / ROW / MAX_MEMBERS, index / ROW % MAX_MEMBERS);
    values.insert(values.begin(), {"result", Value::of(fmt::format("data[{}]", index % ROW))});
    return values;
  };
  return t.expect_equal(out.read(), trial.after.out,
                        {.name = "the results", .inputs = of_result}) &&
         t.expect_equal(data.read(), trial.after.data, {.name = "the data", .inputs = of_data});
}

std::set<std::size_t> group_sizes(Test& t, const Case& row, const cl::Kernel& kernel) {
  if (row.required_members != 0) {
    t.device().require_group_size(row.required_members, kernel);
    return {row.required_members};
  }
  const std::size_t largest = t.device().group_size_up_to(MAX_MEMBERS, kernel);
  if (!is_thorough(t)) return {largest};
  return {1, std::min<std::size_t>(7, largest), largest};
}

void check_case(Test& t, const Case& row) {
  Trials trials(t, row);
  for_each_build(t, row.dialect, [&](const Build& build) {
    const cl::Program program = t.batch_program(
        [&](std::span<const std::string> tests) { return program_source(t, tests, build); });
    const cl::Kernel kernel(program, kernel_name(t.name()).c_str());
    for (const std::size_t members : group_sizes(t, row, kernel)) {
      for (const Trial& trial : trials.for_groups_of(members)) {
        if (!check_trial(t, row, kernel, trial)) return;
      }
    }
  });
}

}  // namespace

void register_case(Case row, Location where) {
  row.info.needs.push_back(row.dialect.requirement());
  row.info.needs.push_back(needs::little_endian());  // Models read memory as the host does.
  row.info.needs.push_back(needs::local_memory(16 * 1024));
  const Case& kept = cases()[row.info.name] = row;
  register_test(
      kept.info, [&kept](Test& t) { check_case(t, kept); }, where);
}

}  // namespace utest::language
