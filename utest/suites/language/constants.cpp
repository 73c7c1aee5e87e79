// OpenCL C: Integer Macros, Math Constants, and Floating-point Macros and Pragmas.
#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <numbers>

#include "reference/builtins/scalar.hpp"
#include "utest/suites/language/builds.hpp"

namespace utest::language {
namespace {

using ref::Bits;
using ref::Scalar;

/// What a kernel finds out about one macro.
struct Observation {
  cl_uint low = 0;
  cl_uint high = 0;
  cl_uint size = 0;
  cl_uint property = 0;

  [[nodiscard]] Bits bits() const { return Bits{high} << 32 | low; }
};

// The test's own text defines BITS, an unsigned integer.
constexpr const char* observer = R"(
#define OBSERVE(x, property) \
  *out++ = (uint4)((uint)BITS(x), (uint)(BITS(x) >> 16 >> 16), (uint)sizeof(x), (uint)(property));
kernel void observe(global uint4 *out) {
)";

std::vector<Observation> observe(Test& t, const Build& build, const std::string& definitions,
                                 const std::string& statements, std::size_t count) {
  const Source source{"the constants", definitions + observer + statements + "}\n",
                      build.options()};
  Buffer<Observation> output = t.output<Observation>(count);
  t.run({t.device().build(source), "observe"}, {{1}, {1}}, {output});
  return output.read();
}

/// Names the macro in the symptom, so that one known wrong value does not excuse the next.
void expect_of(Test& t, const std::string& macro, const std::string& what, Bits actual,
               Bits expected) {
  std::optional<Finding> finding = compare_exact(std::span(&actual, 1), std::span(&expected, 1),
                                                 {fmt::format("{}: {}", macro, what)});
  if (finding) finding->aspect = macro;
  t.record(std::move(finding), 1);
}

// Integers

struct IntegerMacro {
  std::string name;
  ref::Wide value;
};

struct Integers {
  std::string name;
  std::vector<IntegerMacro> macros;
  Scalar carrier = ref::u32;
  std::vector<Requirement> needs{};
};

const std::vector<Integers> integer_rows{
    {.name = "int",
     .macros = {{"CHAR_BIT", 8},
                {"CHAR_MIN", ref::i8.least()},
                {"CHAR_MAX", ref::i8.most()},
                {"SCHAR_MIN", ref::i8.least()},
                {"SCHAR_MAX", ref::i8.most()},
                {"UCHAR_MAX", ref::u8.most()},
                {"SHRT_MIN", ref::i16.least()},
                {"SHRT_MAX", ref::i16.most()},
                {"USHRT_MAX", ref::u16.most()},
                {"INT_MIN", ref::i32.least()},
                {"INT_MAX", ref::i32.most()},
                {"UINT_MAX", ref::u32.most()}}},
    {.name = "long",
     .macros = {{"LONG_MIN", ref::i64.least()},
                {"LONG_MAX", ref::i64.most()},
                {"ULONG_MAX", ref::u64.most()}},
     .carrier = ref::u64,
     .needs = {needs::int64()}},
    {.name = "half",
     .macros = {{"HALF_DIG", 3},
                {"HALF_MANT_DIG", 11},
                {"HALF_MIN_10_EXP", -4},
                {"HALF_MAX_10_EXP", 4},
                {"HALF_MIN_EXP", -13},
                {"HALF_MAX_EXP", 16},
                {"HALF_RADIX", 2}},
     .needs = {needs::fp16()}},
    {.name = "float",
     .macros = {{"FLT_DIG", 6},
                {"FLT_MANT_DIG", 24},
                {"FLT_MIN_10_EXP", -37},
                {"FLT_MAX_10_EXP", 38},
                {"FLT_MIN_EXP", -125},
                {"FLT_MAX_EXP", 128},
                {"FLT_RADIX", 2}}},
    {.name = "double",
     .macros = {{"DBL_DIG", 15},
                {"DBL_MANT_DIG", 53},
                {"DBL_MIN_10_EXP", -307},
                {"DBL_MAX_10_EXP", 308},
                {"DBL_MIN_EXP", -1021},
                {"DBL_MAX_EXP", 1024}},
     .needs = {needs::fp64()}},
};

constexpr const char* pragmas = R"(
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
)";

/// The least value of a type has no literal of its own.
std::string literal_of(ref::Wide value) {
  return value < 0 ? fmt::format("({} - 1)", value + 1) : fmt::format("{}u", value);
}

void check_integers(Test& t, const Integers& row) {
  const std::string definitions =
      fmt::format("{}#define BITS(x) (({})(x))\n", pragmas, row.carrier.name);
  constexpr cl_uint is_negative = 1;
  constexpr cl_uint has_value_in_if = 2;
  std::string statements;
  for (const auto& [name, value] : row.macros) {
    statements += fmt::format(
        "#if {0} == {1}\nOBSERVE({0}, {2} | ({0} < 0))\n#else\nOBSERVE({0}, {0} < 0)\n#endif\n",
        name, literal_of(value), has_value_in_if);
  }
  for_each_build(t, {}, [&](const Build& build) {
    const auto observations = observe(t, build, definitions, statements, row.macros.size());
    for (std::size_t i = 0; i < row.macros.size(); ++i) {
      const auto& [name, value] = row.macros[i];
      const Observation& seen = observations[i];
      expect_of(t, name, "its bits", seen.bits(), static_cast<Bits>(value) & row.carrier.mask());
      expect_of(t, name, "whether it is negative", seen.property & is_negative, value < 0 ? 1 : 0);
      expect_of(t, name, "whether #if sees that value", seen.property / has_value_in_if, 1);
    }
  });
}

// Floating-point values

struct FloatMacro {
  std::string name;
  long double value;  ///< Where the type lacks it, either of its neighbours is right.
};

struct Floats {
  std::string name;
  Scalar type;
  std::vector<FloatMacro> macros;
  std::vector<Requirement> needs{};
};

constexpr long double infinity = std::numeric_limits<long double>::infinity();

std::vector<FloatMacro> limits_of(Scalar type, const std::string& prefix,
                                  std::vector<FloatMacro> macros = {}) {
  macros.insert(macros.end(), {{prefix + "_MAX", type.largest()},
                               {prefix + "_MIN", type.min_normal()},
                               {prefix + "_EPSILON", type.epsilon()}});
  return macros;
}

std::vector<FloatMacro> math_constants(const std::string& suffix) {
  using namespace std::numbers;
  using Real = long double;
  std::vector<FloatMacro> macros{{"M_E", e_v<Real>},
                                 {"M_LOG2E", log2e_v<Real>},
                                 {"M_LOG10E", log10e_v<Real>},
                                 {"M_LN2", ln2_v<Real>},
                                 {"M_LN10", ln10_v<Real>},
                                 {"M_PI", pi_v<Real>},
                                 {"M_PI_2", pi_v<Real> / 2},
                                 {"M_PI_4", pi_v<Real> / 4},
                                 {"M_1_PI", inv_pi_v<Real>},
                                 {"M_2_PI", 2 * inv_pi_v<Real>},
                                 {"M_2_SQRTPI", 2 * inv_sqrtpi_v<Real>},
                                 {"M_SQRT2", sqrt2_v<Real>},
                                 {"M_SQRT1_2", sqrt2_v<Real> / 2}};
  for (FloatMacro& macro : macros)
    macro.name += suffix;
  return macros;
}

Requirement infinities_and_nans() {
  return {"floats with infinities and NaNs",
          [](const Capabilities& device) { return (device.float_config & CL_FP_INF_NAN) != 0; }};
}

const std::vector<Requirement> doubles{needs::fp64(), needs::int64()};
const std::vector<Floats> float_rows{
    {"limits.half", ref::f16, limits_of(ref::f16, "HALF"), {needs::fp16()}},
    {"limits.float", ref::f32, limits_of(ref::f32, "FLT", {{"MAXFLOAT", ref::f32.largest()}})},
    {"limits.double", ref::f64, limits_of(ref::f64, "DBL", {{"HUGE_VAL", infinity}}), doubles},
    {"non_finite.float",
     ref::f32,
     {{"HUGE_VALF", infinity}, {"INFINITY", infinity}, {"NAN", std::nanl("")}},
     {infinities_and_nans()}},
    {"math.half", ref::f16, math_constants("_H"), {needs::fp16()}},
    {"math.float", ref::f32, math_constants("_F")},
    {"math.double", ref::f64, math_constants(""), doubles},
};

/// `actual` if that is allowed, and else the nearest value.
Bits allowed_bits(Scalar type, long double exact, Bits actual) {
  if (std::isnan(exact)) return (type.is_nan(actual) ? actual : type.infinity()) | type.quiet_bit();
  const Bits nearest = from_double(type, static_cast<double>(exact));
  const long double rounded = to_double(type, nearest);
  if (rounded == exact) return nearest;
  const Bits other_neighbour = rounded < exact ? nearest + 1 : nearest - 1;
  return actual == other_neighbour ? actual : nearest;
}

void check_floats(Test& t, const Floats& row) {
  const Scalar type = row.type;
  const std::string definitions = fmt::format("{}#define BITS(x) (({})as_{}(({})(x)))\n", pragmas,
                                              type.bits == 64 ? "ulong" : "uint",
                                              ref::integer_type(type.bits, false).name, type.name);
  std::string statements;
  for (const FloatMacro& macro : row.macros)
    statements += fmt::format("OBSERVE({}, 0)\n", macro.name);
  for_each_build(t, {}, [&](const Build& build) {
    const auto observations = observe(t, build, definitions, statements, row.macros.size());
    for (std::size_t i = 0; i < row.macros.size(); ++i) {
      const auto& [name, value] = row.macros[i];
      const Bits bits = observations[i].bits();
      expect_of(t, name, "its bits", bits, allowed_bits(type, value, bits));
      expect_of(t, name, "the size of its type", observations[i].size, type.size());
    }
  });
}

template <class Row>
void register_rows(const char* prefix, const char* rule, const std::vector<Row>& rows,
                   void (*check)(Test&, const Row&)) {
  for (const Row& row : rows) {
    TestInfo info{.name = prefix + row.name, .rule = rule, .needs = row.needs};
    info.needs.push_back(needs::little_endian());
    register_test(std::move(info), [&row, check](Test& t) { check(t, row); });
  }
}

const RegisterLater tests{[] {
  register_rows("language.macro.parameters.",
                "The integer macros that describe a type have their listed values, in #if too.",
                integer_rows, check_integers);
  register_rows("language.macro.",
                "A floating-point macro has its type, and its value to the precision of that type.",
                float_rows, check_floats);
}};

}  // namespace
}  // namespace utest::language
