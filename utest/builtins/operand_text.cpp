#include "utest/builtins/operand_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reference/builtins/real.hpp"
#include "utest/finding.hpp"
#include "utest/harness/text.hpp"

namespace utest::builtins {
namespace {

/// Hexadecimal gives any pattern of the type's bits, as reports print them.
std::optional<ref::Bits> parse_integer(ref::Scalar type, std::string_view text) {
  if (text.starts_with("0x")) {
    const auto bits = parse_number<ref::Bits>(text.substr(2), 16);
    return bits <= type.mask() ? bits : std::nullopt;
  }
  const bool negative = text.starts_with('-');
  const auto magnitude =
      parse_number<ref::Bits>(text.substr(negative || text.starts_with('+') ? 1 : 0));
  if (!magnitude) return std::nullopt;
  const ref::Wide value = negative ? -ref::Wide{*magnitude} : ref::Wide{*magnitude};
  if (type.saturate(value) != value) return std::nullopt;
  return static_cast<ref::Bits>(value) & type.mask();
}

/// MPFR reads it, so that a decimal number is rounded only once.
std::optional<ref::Bits> parse_float(ref::Scalar type, std::string text) {
  if (text.starts_with("bits:"))
    return parse_integer(ref::integer_type(type.bits, false), text.substr(5));
  const bool is_hexadecimal = text.find("0x") != std::string::npos;
  // 0x3f800000 would be taken for a billion, where its writer means bits.
  if (text.empty() || (is_hexadecimal && text.find('p') == std::string::npos)) return std::nullopt;
  if (text.ends_with('f') && !text.ends_with("inf")) text.pop_back();
  char* end = nullptr;
  const ref::Real value = ref::Real::of(mpfr_strtofr, text.c_str(), &end, is_hexadecimal ? 16 : 10);
  if (end == text.c_str() || *end != 0) return std::nullopt;
  return value.rounded_to(type);
}

std::vector<ref::Bits> parse_case(const ref::Operation& operation, const std::string& given) {
  const std::vector<ref::Scalar> types = operation.input_types();
  const std::vector<std::string> words = split(lower_case(given), ", ");
  if (words.size() != types.size()) {
    throw Misfit(fmt::format(
        "takes {} in each --input, and not {}",
        types.size() == 1 ? "1 number" : fmt::format("{} numbers", types.size()), words.size()));
  }
  std::vector<ref::Bits> inputs;
  for (std::size_t index = 0; index < types.size(); ++index) {
    const ref::Scalar type = types[index];
    const auto bits =
        type.is_float() ? parse_float(type, words[index]) : parse_integer(type, words[index]);
    if (!bits) {
      throw Misfit(fmt::format("takes a {}, such as {}, and not '{}'", type.name,
                               type.is_float() ? "1.5, 0x1.8p0, -inf or bits:0x1" : "7 or 0x7f",
                               words[index]));
    }
    inputs.push_back(*bits);
  }
  std::vector<ref::Bits> in_domain = inputs;
  if (operation.into_domain) operation.into_domain({in_domain.data(), 1, in_domain.size()});
  if (in_domain != inputs) throw Misfit(fmt::format("has no specified result for {}", given));
  return inputs;
}

}  // namespace

Value value_of(ref::Scalar type, ref::Bits bits) {
  using Kind = ValueType::Kind;
  const Kind kind = type.is_float()  ? Kind::floating
                    : type.is_signed ? Kind::signed_integer
                                     : Kind::unsigned_integer;
  return {{kind, type.size()}, bits};
}

std::string text_of(ref::Scalar type, ref::Bits bits) {
  if (!type.is_float()) return fmt::format("{}", type.wrap(bits));
  if (type.is_nan(bits)) return fmt::format("bits:{:#x}", bits);
  return fmt::format("{:a}", ref::to_double(type, bits));
}

std::string text_of(std::span<const ref::Scalar> types, std::span<const ref::Bits> values) {
  std::vector<std::string> words(values.size());
  for (std::size_t index = 0; index < values.size(); ++index)
    words[index] = text_of(types[index], values[index]);
  return fmt::format("{}", fmt::join(words, ","));
}

ref::CaseList parse_cases(const ref::Operation& operation, const std::vector<std::string>& given) {
  ref::CaseList cases;
  // Each case fills a run of its own, since its scalars hold for all lanes.
  const std::size_t copies = operation.has_uniform_argument() ? ref::cases_per_run : 1;
  for (const std::string& one : given) {
    const std::vector<ref::Bits> inputs = parse_case(operation, one);
    for (std::size_t copy = 0; copy < copies; ++copy)
      cases.insert(cases.end(), inputs.begin(), inputs.end());
  }
  return cases;
}

}  // namespace utest::builtins
