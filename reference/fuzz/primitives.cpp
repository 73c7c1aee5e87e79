#include "reference/fuzz/primitives.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

namespace ref::fuzz {

/// The results of one operation, a case at a time.
class Reference {
 public:
  explicit Reference(Operation operation) : operation_(std::move(operation)) {}

  [[nodiscard]] bool mixes_components() const { return operation_.arguments[0].count > 1; }

  bool compute(std::span<const Bits> inputs, std::span<Bits> outputs) {
    if (operation_.into_domain) {
      moved_.assign(inputs.begin(), inputs.end());
      operation_.into_domain({moved_.data(), 1, moved_.size()});
      if (!std::ranges::equal(moved_, inputs)) return false;
    }
    if (!oracle_) oracle_ = operation_.make_oracle({});
    // An oracle only judges, so wrong guesses are corrected one by one. If it accepts two
    // different guesses, the result is undefined.
    std::ranges::fill(outputs, operation_.results[0].type.mask());
    bool was_corrected = false;
    for (std::size_t guesses = 0; guesses < outputs.size(); ++guesses) {
      const Judgement judgement = oracle_->judge(inputs, outputs);
      if (judgement.flaw == Flaw::none) break;
      outputs[judgement.output] = judgement.expected;
      was_corrected = true;
    }
    const Value zeros{};
    return was_corrected ||
           oracle_->judge(inputs, std::span(zeros).first(outputs.size())).flaw != Flaw::none;
  }

 private:
  Operation operation_;
  std::unique_ptr<Oracle> oracle_;
  std::vector<Bits> moved_;
};

namespace {

constexpr std::array scalars{i8, u8, i16, u16, i32, u32, i64, u64, f32};

/// Floats are sixteenths below 2^15. A sum, product or fma of those that is below 2^15 has at most
/// 23 bits, so nothing that passes was rounded, whatever the mode and with or without contraction.
bool is_exact(Bits bits) {
  const double value = to_double(f32, bits);
  return std::abs(value) < 0x1p15 && value * 16 == std::trunc(value * 16);
}

const Builtin* find_builtin(const std::string& name) {
  static const std::map<std::string, Builtin> by_name = [] {
    std::map<std::string, Builtin> all;
    for (Builtin& builtin : all_builtins())
      all.emplace(builtin.name, builtin);
    return all;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : &found->second;
}

/// The names of the tests that may hold overloads of `name`.
std::vector<std::string> tests_of(std::string_view name) {
  // These would show the sign of a zero, which several build options leave open.
  const bool shows_bits = name == "as_type" || name == "bitselect";
  const bool is_inexact = name == "divide" || name == "remainder";
  // The specification does not say whether their signed sums may overflow.
  const bool may_overflow = name == "mad_hi" || name == "mad24" || name == "mul24";
  const auto is_left_out = [&](Scalar type) {
    return type.is_float() ? shows_bits || is_inexact : type.is_signed && may_overflow;
  };
  std::vector<std::string> tests;
  for (const Scalar type : scalars) {
    if (is_left_out(type)) continue;
    for (const std::string_view group : {"integer", "relational", "math", "common"})
      tests.push_back(dotted({group, name, type.name}));
    for (const Scalar to : scalars) {
      if (!is_left_out(to)) tests.push_back(dotted({"convert", type.name, to.name, name}));
    }
  }
  return tests;
}

void add_widths(std::string_view name, const Operation& operation, std::vector<Primitive>& list) {
  const auto reference = std::make_shared<Reference>(operation);
  for (const int width : operation.widths) {
    const auto type_of = [&](const Operand& operand) {
      return Type{operand.type, operand.uniform ? 1 : width * operand.count};
    };
    Primitive primitive{name, operation.expression, {}, type_of(operation.results[0]), reference};
    std::ranges::transform(operation.arguments, std::back_inserter(primitive.operands), type_of);
    // Kind::choice is the scalar ?:, and any and all of a scalar are deprecated.
    const bool needs_vector = name == "conditional" || name == "any" || name == "all";
    if (needs_vector && primitive.operands[0].width == 1) continue;
    if (const std::size_t at = primitive.expression.find("{n}"); at != std::string::npos)
      primitive.expression.replace(at, 3, width == 1 ? "" : std::to_string(width));
    list.push_back(std::move(primitive));
  }
}

}  // namespace

std::optional<Value> Primitive::apply(std::span<const Value> values) const {
  Value results{};
  std::array<Bits, 3 * std::tuple_size_v<Value>> inputs;
  if (reference->mixes_components()) {
    auto* end = inputs.data();
    for (std::size_t i = 0; i < operands.size(); ++i)
      end = std::copy_n(values[i].begin(), operands[i].width, end);
    if (!reference->compute({inputs.data(), end}, std::span(results).first(result.width)))
      return std::nullopt;
    return results;
  }
  for (int lane = 0; lane < result.width; ++lane) {
    for (std::size_t i = 0; i < operands.size(); ++i)
      inputs[i] = values[i][operands[i].width == 1 ? 0 : lane];
    if (!reference->compute({inputs.data(), operands.size()}, {&results[lane], 1}))
      return std::nullopt;
    if (result.scalar.is_float() && !is_exact(results[lane])) return std::nullopt;
  }
  return results;
}

const std::vector<Primitive>& overloads(std::string_view name) {
  thread_local std::map<std::string, std::vector<Primitive>, std::less<>> known;
  if (const auto found = known.find(name); found != known.end()) return found->second;
  auto& [lasting_name, list] = *known.try_emplace(std::string(name)).first;
  for (const std::string& test : tests_of(name)) {
    const Builtin* builtin = find_builtin(test);
    if (builtin == nullptr) continue;
    for (const Operation& operation : builtin->operations()) {
      const bool drops_component = name == "as_type" && operation.arguments[0].count > 1;
      if (operation.labels != "form=assignment" && !drops_component)
        add_widths(lasting_name, operation, list);
    }
  }
  return list;
}

Node operation(std::string_view name, std::vector<Node> operands, std::optional<Type> result) {
  for (const Primitive& primitive : overloads(name)) {
    if ((!result || primitive.result == *result) &&
        std::ranges::equal(primitive.operands, operands, {}, {}, &Node::type)) {
      return {Kind::operation, primitive.result, 0, std::move(operands), &primitive};
    }
  }
  throw std::logic_error(std::string(name) + " has no overload for its generated operands");
}

std::span<const Collective> collectives() {
  using enum collective::Action;
  using enum collective::Operator;
  static constexpr std::array<Collective, 10> all{{
      {"work_group_reduce_add", reduce, add},
      {"work_group_reduce_min", reduce, min},
      {"work_group_reduce_max", reduce, max},
      {"work_group_scan_inclusive_add", scan_inclusive, add},
      {"work_group_scan_inclusive_min", scan_inclusive, min},
      {"work_group_scan_inclusive_max", scan_inclusive, max},
      {"work_group_scan_exclusive_add", scan_exclusive, add},
      {"work_group_scan_exclusive_min", scan_exclusive, min},
      {"work_group_scan_exclusive_max", scan_exclusive, max},
      {"work_group_broadcast", broadcast},
  }};
  return all;
}

}  // namespace ref::fuzz
