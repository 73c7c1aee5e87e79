#include "utest/suites/collective/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "utest/harness/evidence.hpp"
#include "utest/suites/collective/operands.hpp"

namespace utest::collective {
namespace {

using ref::Bits;
using ref::Scalar;

void store(Bytes& bytes, const DataType& type, std::size_t item, const model::Vector& value) {
  const std::size_t size = type.scalar.size();
  std::uint8_t* start = &bytes[item * type.size()];
  for (std::size_t component = 0; component < type.width; ++component)
    std::memcpy(start + component * size, &value[component], size);
}

std::size_t offset_of(const DataType& type, std::size_t item, std::size_t component) {
  return item * type.size() + component * type.scalar.size();
}

Bits load(const Bytes& bytes, const DataType& type, std::size_t item, std::size_t component) {
  Bits value = 0;
  std::memcpy(&value, &bytes[offset_of(type, item, component)], type.scalar.size());
  return value;
}

Value value_of(Scalar type, Bits bits) {
  using Kind = ValueType::Kind;
  if (type == ref::f16) return Value::of(static_cast<float>(ref::to_double(type, bits)));
  const Kind integer = type.is_signed ? Kind::signed_integer : Kind::unsigned_integer;
  return {.type = {type.is_float() ? Kind::floating : integer, type.size()}, .bits = bits};
}

std::string text_of(Scalar type, Bits bits) {
  if (type.is_float()) return fmt::format("{}", ref::to_double(type, bits));
  if (type.is_signed) return fmt::format("{}", static_cast<std::int64_t>(type.wrap(bits)));
  return fmt::format("{:#x}", bits);
}

/// One component of what each member passed, with a dash for a member that made no call.
Value listing(const model::Team& team, Scalar type, model::Vector model::Member::*which,
              std::size_t component) {
  std::string text;
  for (const model::Member& member : team.members) {
    if (!text.empty()) text += ' ';
    text += member.active ? text_of(type, (member.*which)[component]) : "-";
  }
  return Value::of(text);
}

std::vector<NamedValue> arguments_of(const Overload& overload, const model::Team& team,
                                     std::size_t id, std::size_t component) {
  const DataType type = overload.argument();
  const model::Member& member = team.members[id];
  const std::string& arguments = overload.function().arguments;
  std::vector<NamedValue> values{{"call", Value::of(overload.expression())}};
  if (model::reads_bit_field(overload.function().action)) {
    values.push_back(
        {"x", Value::of(fmt::format("({:#x}, {:#x}, {:#x}, {:#x})", member.value[0],
                                    member.value[1], member.value[2], member.value[3]))});
  } else if (!arguments.empty()) {
    const std::size_t passed = type.width == 1 ? 0 : component;
    values.push_back({"x of each", listing(team, type.scalar, &model::Member::value, passed)});
  }
  if (arguments.starts_with("x, y")) {
    values.push_back(
        {"y of each", listing(team, type.scalar, &model::Member::second_value, component)});
  }
  if (arguments.find(',') != std::string::npos)
    values.push_back({"index", Value::of(member.index)});
  return values;
}

/// Compares results with the model's, and keeps the first wrong one.
class Judge {
 public:
  Judge(const Overload& overload, const Layout& layout, Bytes results)
      : overload_(overload), layout_(layout), results_(std::move(results)) {}

  void check(const Roster& roster, const model::Team& team) {
    const auto expected = model::results_of(overload_.call(), team);
    for (std::size_t id = 0; id < expected.size(); ++id) {
      if (!expected[id]) continue;
      for (std::size_t component = 0; component < type_.width; ++component) {
        const Bits actual = load(results_, type_, roster.items[id], component);
        const Bits right = (*expected[id])[component];
        ++finding_.total;
        if (is_right(actual, right)) continue;
        // A fault that needs a true value other than 1 must not hide one that does not.
        const std::string aspect = has_other_truths(team) ? "true_other_than_1" : "";
        if (++finding_.wrong > 1 && (finding_.aspect.empty() || !aspect.empty())) continue;
        finding_.aspect = aspect;
        finding_.inputs = layout_.describe(roster.items[id]);
        for (NamedValue& argument : arguments_of(overload_, team, id, component))
          finding_.inputs.push_back(std::move(argument));
        if (type_.width > 1) finding_.position = fmt::format("component {}", component);
        finding_.allowed = {returns_truth_ && right != 0 ? Value::of(std::string("not 0"))
                                                         : value_of(type_.scalar, right)};
        finding_.actual = value_of(type_.scalar, actual);
        wrong_offset_ = offset_of(type_, roster.items[id], component);
        right_ = right;
      }
    }
  }

  void report(Test& t) const {
    if (finding_.wrong != 0 && evidence::listener != nullptr) {
      const auto accepts = [&](const Value& value) { return is_right(value.bits, right_); };
      evidence::listener->wrong_element(
          std::as_bytes(std::span(results_)), wrong_offset_, *finding_.actual,
          evidence::accepted_by(value_of(type_.scalar, right_), accepts));
    }
    t.record(finding_.wrong == 0 ? std::nullopt : std::optional(finding_), finding_.total);
  }

 private:
  [[nodiscard]] bool has_other_truths(const model::Team& team) const {
    const Function& function = overload_.function();
    if (!model::is_logical(function.op) && function.action != model::Action::ballot) return false;
    return std::ranges::any_of(team.members, [](const model::Member& member) {
      return member.active && member.value[0] > 1;
    });
  }

  [[nodiscard]] bool is_right(Bits actual, Bits right) const {
    if (returns_truth_) return (actual != 0) == (right != 0);
    if (actual == right) return true;
    // The sign of a sum that is 0 depends on the order and on the rounding mode.
    return type_.scalar.is_float() && overload_.function().op == model::Operator::add &&
           ((actual | right) & ~type_.scalar.sign_bit()) == 0;
  }

  const Overload& overload_;
  const Layout& layout_;
  Bytes results_;
  DataType type_ = overload_.result();
  bool returns_truth_ = overload_.returns_truth();
  std::size_t wrong_offset_ = 0;
  Bits right_ = 0;
  Finding finding_{.kind = FindingKind::wrong_value, .subject = overload_.function().name};
};

}  // namespace

Layout layout_of(Test& t, const cl::Kernel& kernel, const Grid& grid) {
  constexpr cl_uint no_overload = CL_UINT_MAX;
  Buffer<cl_uint> unused = t.in_out(std::vector<cl_uint>(grid.items()));
  const cl::Buffer& any = unused.handle();
  return {t, grid, [&](Buffer<Place>& places) {
            t.run(kernel, grid.range(), {no_overload, places, any, any, any, any, any});
          }};
}

void run_trial(Test& t, const cl::Kernel& kernel, Layout& layout, const Overload& overload,
               cl_uint number, bool diverge) {
  const std::size_t items = layout.grid().items();
  const DataType type = overload.argument();
  std::vector<cl_uint> active(items);
  std::vector<cl_uint> indices(items);
  Bytes values(items * type.size());
  Bytes second_values(values.size());

  std::vector<model::Team> teams;
  for (const Roster& roster : layout.rosters()) {
    // Counted so that the sub-groups at one place in their work-groups get every pattern.
    teams.push_back(
        make_team(overload, roster, roster.group + 3 * roster.team, diverge, t.random()));
    for (std::size_t id = 0; id < roster.items.size(); ++id) {
      const model::Member& member = teams.back().members[id];
      const std::size_t item = roster.items[id];
      active[item] = member.active;
      indices[item] = member.index;
      store(values, type, item, member.value);
      store(second_values, type, item, member.second_value);
    }
  }

  if (overload.function().operands == Operands::uniform_value) {
    for (std::size_t group = 0; group < layout.grid().groups; ++group)
      store(second_values, type, group, {uniform_value(overload.function(), group)});
  }

  Buffer<cl_uint> active_buffer = t.input(active);
  Buffer<cl_uint> index_buffer = t.input(indices);
  Buffer<cl_uchar> x = t.input(values);
  Buffer<cl_uchar> y = t.input(second_values);
  Buffer<cl_uchar> results = t.output<cl_uchar>(items * overload.result().size());
  layout.run([&](Buffer<Place>& places) {
    t.run(kernel, layout.grid().range(),
          {number, places, active_buffer, index_buffer, x, y, results});
  });

  Judge judge(overload, layout, results.read());
  for (std::size_t i = 0; i < teams.size(); ++i)
    judge.check(layout.rosters()[i], teams[i]);
  judge.report(t);
}

}  // namespace utest::collective
