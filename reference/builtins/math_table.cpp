// The group `math`: "Math Functions", and the arithmetic operators on floating-point types.
#include <algorithm>

#include "reference/builtins/bitwise_math_table.hpp"
#include "reference/builtins/math_references.hpp"
#include "reference/builtins/math_row.hpp"
#include "reference/builtins/relaxed_limits.hpp"

namespace ref {
namespace {

using namespace signature;

// Thresholds

/// Where base^x overflows, becomes subnormal and vanishes, and where it stops differing from 0
/// and 1.
std::vector<double> exponent_limits(Scalar type, double log2_of_base) {
  std::vector<double> limits;
  for (const int binades :
       {type.max_exponent() + 1, type.max_exponent() + 2, -type.min_exponent(),
        type.precision - type.min_exponent() - 1, type.precision - type.min_exponent(),
        type.precision, type.precision / 2, 1}) {
    limits.push_back(binades / log2_of_base);
  }
  limits.push_back(0.5 / log2_of_base);
  return limits;
}
std::vector<double> for_exp(Scalar type) {
  return exponent_limits(type, M_LOG2E);
}
std::vector<double> for_exp2(Scalar type) {
  return exponent_limits(type, 1);
}
std::vector<double> for_exp10(Scalar type) {
  return exponent_limits(type, M_LN10 / M_LN2);
}

/// Multiples of pi/4, and the float and the double that lie nearest to a multiple of pi/2.
std::vector<double> for_angles(Scalar /*type*/) {
  std::vector<double> angles{0x1.f37c8ap+95, 0x1.6ac5b262ca1ffp+849, 0x1p16, 1e22};
  for (int eighths = 1; eighths <= 16; ++eighths)
    angles.push_back(eighths * M_PI_4);
  for (int binade = 3; binade < 64; ++binade)
    angles.push_back(std::ldexp(M_PI, binade));
  return angles;
}

/// Quarters, and the last places in which there are any.
std::vector<double> for_fractions(Scalar type) {
  std::vector<double> values;
  for (int quarters = 1; quarters <= 40; ++quarters)
    values.push_back(quarters / 4.0);
  for (int binade = 4; binade <= type.precision; ++binade) {
    for (const double offset : {0.5, 1.0, 1.5})
      values.push_back(std::ldexp(1, binade) + offset);
  }
  return values;
}

std::vector<double> for_gamma(Scalar /*type*/) {
  std::vector<double> values{1.4616321449683623, 2.4570247382208006, 9.22, 35.040096,
                             171.62437695630272};
  for (int whole = 1; whole <= 45; ++whole)
    values.insert(values.end(), {whole - 0.5, whole + 0.0});
  for (int whole = 165; whole <= 190; ++whole)
    values.push_back(whole + 0.5);
  return values;
}

/// Where erf becomes 1, and where erfc becomes subnormal and vanishes, in each type.
std::vector<double> for_erf(Scalar /*type*/) {
  return {0.84375, 1.25, 2.59, 2.83, 3.92, 5.93, 9.194, 10.054, 26.543, 27.226};
}

std::vector<double> for_logarithms(Scalar /*type*/) {
  return {M_SQRT1_2, M_SQRT2, M_SQRT2 - 1, 1 - M_SQRT1_2, M_E, 1.0625,
          0.9375,    100,     1000,        1e10,          1e22};
}

std::vector<double> for_roots(Scalar type) {
  return {9, 27, std::sqrt(type.largest()), std::sqrt(type.min_normal())};
}

// Domains

constexpr LimitRule up_to_65536 = lanewise_limit(
    [](const Numbers& x, Limit usual) { return only_if(std::abs(x.a) <= 0x1p16, usual); });
constexpr LimitRule unless_gamma_is_nan =
    lanewise_limit([](const Numbers& x, Limit usual) { return only_if(x.a > -INFINITY, usual); });

/// The range of a native_ function is implementation-defined, so its error is reported for these.
bool is_everyday(double input) {
  return (input >= 0x1p-6) & (input <= 3);
}
constexpr LimitRule one_everyday_input =
    lanewise_limit([](const Numbers& x, Limit usual) { return only_if(is_everyday(x.a), usual); });
constexpr LimitRule two_everyday_inputs = lanewise_limit([](const Numbers& x, Limit usual) {
  return only_if(is_everyday(x.a) & is_everyday(x.b), usual);
});

/// Makes an eighth of the sums cancel, which lays bare the rounding of the product.
constexpr NumberChange cancel_product = lanewise_change([](Numbers& x) {
  const Bits choice = from_double(x.type, x.c);
  if (choice % 8 == 0)
    x.c = -x.a * x.b * (1 + static_cast<double>(choice / 8 % 3) * x.type.epsilon());
});

/// Moves an eighth of the bases next to 1, where a large exponent magnifies every error.
constexpr NumberChange base_near_one = lanewise_change([](Numbers& x) {
  if (from_double(x.type, x.a) % 8 == 0 && std::abs(x.b) > 1) x.a = 1 + std::fmod(x.a, 16) / x.b;
});

// The tables

/// The limits for half, for float and double, and for half in the embedded profile.
constexpr Accuracy within(double half, double others, double embedded_half) {
  return {.f16 = ulps(half), .f32 = ulps(others), .embedded_f16 = ulps(embedded_half)};
}
/// The same, where the embedded profile allows float 4 ULP.
constexpr Accuracy within_or_4(double half, double others, double embedded_half) {
  Accuracy accuracy = within(half, others, embedded_half);
  accuracy.embedded_f32 = ulps(4);
  return accuracy;
}
constexpr Accuracy for_division{
    .f16 = ulps(1), .f32 = ulps(2.5), .f64 = correctly_rounded, .embedded_f32 = ulps(3)};
constexpr Accuracy no_limit{.f16 = unlimited, .f32 = unlimited};

std::vector<MathRow> operator_rows() {
  return {
      {.name = "add",
       .reference = math::add,
       .signature = binary_operator,
       .expression = "a + b",
       .is_operator = true},
      {.name = "subtract",
       .reference = math::subtract,
       .signature = binary_operator,
       .expression = "a - b",
       .is_operator = true},
      {.name = "multiply",
       .reference = math::multiply,
       .signature = binary_operator,
       .expression = "a * b",
       .is_operator = true},
      {.name = "divide",
       .reference = math::divide,
       .accuracy = for_division,
       .signature = binary_operator,
       .expression = "a / b",
       .relaxed = relaxed::divide,
       .is_operator = true},
      {.name = "reciprocal",
       .reference = math::reciprocal,
       .accuracy = for_division,
       .expression = "({T})1 / a",
       .relaxed = relaxed::reciprocal,
       .is_operator = true},
      {.name = "negate", .reference = math::negate, .expression = "-a", .is_operator = true},
      {.name = "fp_contract.off",
       .reference = math::multiply_then_add,
       .signature = ternary,
       .expression = "a * b + c",
       .sharpen = cancel_product,
       .alternative_if_flushing = math::flushed_multiply_then_add,
       .is_operator = true,
       .types = {f32, f64},
       .dialect = Dialect::round_to_nearest,
       .pragma = "OPENCL FP_CONTRACT OFF"},
      {.name = "fp_contract.on",
       .reference = math::fma,
       .signature = ternary,
       .expression = "a * b + c",
       .relaxed = relaxed::multiply_add,
       .sharpen = cancel_product,
       .alternative = math::multiply_then_add,
       .alternative_if_flushing = math::flushed_multiply_then_add,
       .is_operator = true,
       .types = {f32, f64},
       .dialect = Dialect::round_to_nearest,
       .pragma = "OPENCL FP_CONTRACT ON"},
  };
}

std::vector<MathRow> trigonometric_rows() {
  return {
      {.name = "sin",
       .reference = math::sin,
       .accuracy = within(2, 4, 2),
       .thresholds = for_angles,
       .relaxed = relaxed::sin_or_cos},
      {.name = "cos",
       .reference = math::cos,
       .accuracy = within(2, 4, 2),
       .thresholds = for_angles,
       .relaxed = relaxed::sin_or_cos},
      {.name = "tan",
       .reference = math::tan,
       .accuracy = within(2.5, 5, 3),
       .thresholds = for_angles,
       .relaxed = relaxed::tan},
      {.name = "sincos",
       .reference = math::sin,
       .accuracy = within(2, 4, 2),
       .signature = {.pointer = gentype},
       .second = {.reference = math::cos, .shares_limit = true},
       .thresholds = for_angles,
       .relaxed = relaxed::sin_or_cos},
      {.name = "sinpi",
       .reference = math::sinpi,
       .accuracy = within(2, 4, 2),
       .thresholds = for_fractions,
       .relaxed = relaxed::sinpi_or_cospi},
      {.name = "cospi",
       .reference = math::cospi,
       .accuracy = within(2, 4, 2),
       .thresholds = for_fractions,
       .relaxed = relaxed::sinpi_or_cospi},
      {.name = "tanpi",
       .reference = math::tanpi,
       .accuracy = within(2, 6, 3),
       .thresholds = for_fractions,
       .relaxed = relaxed::tanpi},
      {.name = "asin",
       .reference = math::asin,
       .accuracy = within(2, 4, 3),
       .relaxed = relaxed::asin_or_acos},
      {.name = "acos",
       .reference = math::acos,
       .accuracy = within(2, 4, 3),
       .relaxed = relaxed::asin_or_acos},
      {.name = "atan",
       .reference = math::atan,
       .accuracy = within(2, 5, 3),
       .relaxed = relaxed::atan},
      {.name = "atan2",
       .reference = math::atan2,
       .accuracy = within(2, 6, 3),
       .signature = binary,
       .relaxed = relaxed::atan2},
      {.name = "asinpi",
       .reference = math::asinpi,
       .accuracy = within(2, 5, 3),
       .relaxed = relaxed::asinpi_or_acospi},
      {.name = "acospi",
       .reference = math::acospi,
       .accuracy = within(2, 5, 3),
       .relaxed = relaxed::asinpi_or_acospi,
       .edges = Edges::annex_f_but_zero},
      {.name = "atanpi",
       .reference = math::atanpi,
       .accuracy = within(2, 5, 3),
       .relaxed = relaxed::atanpi},
      {.name = "atan2pi",
       .reference = math::atan2pi,
       .accuracy = within(2, 6, 3),
       .signature = binary,
       .relaxed = relaxed::atan2pi},
  };
}

std::vector<MathRow> exponential_rows() {
  const Signature with_int{.arguments = {gentype, intn}};
  return {
      {.name = "exp",
       .reference = math::exp,
       .accuracy = within_or_4(2, 3, 3),
       .thresholds = for_exp,
       .relaxed = relaxed::exp},
      {.name = "exp2",
       .reference = math::exp2,
       .accuracy = within_or_4(2, 3, 3),
       .thresholds = for_exp2,
       .relaxed = relaxed::exp2},
      {.name = "exp10",
       .reference = math::exp10,
       .accuracy = within_or_4(2, 3, 3),
       .thresholds = for_exp10,
       .relaxed = relaxed::exp10,
       .edges = Edges::annex_f_but_zero},
      {.name = "expm1",
       .reference = math::expm1,
       .accuracy = within_or_4(2, 3, 3),
       .thresholds = for_exp,
       .relaxed = relaxed::expm1},
      {.name = "log",
       .reference = math::log,
       .accuracy = within_or_4(2, 3, 3),
       .thresholds = for_logarithms,
       .relaxed = relaxed::log},
      {.name = "log2",
       .reference = math::log2,
       .accuracy = within_or_4(2, 3, 3),
       .thresholds = for_logarithms,
       .relaxed = relaxed::log},
      {.name = "log10",
       .reference = math::log10,
       .accuracy = within_or_4(2, 3, 3),
       .thresholds = for_logarithms,
       .relaxed = relaxed::log},
      {.name = "log1p",
       .reference = math::log1p,
       .accuracy = within_or_4(2, 2, 3),
       .thresholds = for_logarithms,
       .relaxed = relaxed::log1p},
      {.name = "sinh",
       .reference = math::sinh,
       .accuracy = within(2, 4, 3),
       .thresholds = for_exp,
       .relaxed = relaxed::sinh_or_tanh},
      {.name = "cosh",
       .reference = math::cosh,
       .accuracy = within(2, 4, 3),
       .thresholds = for_exp,
       .relaxed = relaxed::cosh},
      {.name = "tanh",
       .reference = math::tanh,
       .accuracy = within(2, 5, 3),
       .thresholds = for_exp,
       .relaxed = relaxed::sinh_or_tanh},
      {.name = "asinh",
       .reference = math::asinh,
       .accuracy = within(2, 4, 3),
       .thresholds = for_roots,
       .relaxed = relaxed::asinh},
      {.name = "acosh",
       .reference = math::acosh,
       .accuracy = within(2, 4, 3),
       .thresholds = for_roots,
       .relaxed = relaxed::acosh},
      {.name = "atanh",
       .reference = math::atanh,
       .accuracy = within(2, 5, 3),
       .relaxed = relaxed::atanh},
      {.name = "pow",
       .reference = math::pow,
       .accuracy = within(4, 16, 5),
       .signature = binary,
       .relaxed = relaxed::pow,
       .sharpen = base_near_one,
       .edges = Edges::annex_f_and_one},
      {.name = "powr",
       .reference = math::powr,
       .accuracy = within(4, 16, 5),
       .signature = binary,
       .relaxed = relaxed::powr,
       .sharpen = base_near_one,
       .edges = Edges::annex_f_and_one},
      {.name = "pown",
       .reference = math::pow,
       .accuracy = within(4, 16, 5),
       .signature = with_int,
       .relaxed = relaxed::pow},
      {.name = "rootn",
       .reference = math::rootn,
       .accuracy = within(4, 16, 5),
       .signature = with_int,
       .relaxed = relaxed::rootn},
      {.name = "cbrt",
       .reference = math::cbrt,
       .accuracy = within_or_4(2, 2, 2),
       .thresholds = for_roots,
       .relaxed = relaxed::cbrt},
      {.name = "sqrt",
       .reference = math::sqrt,
       .accuracy =
           {.f16 = ulps(1.5), .f32 = ulps(3), .f64 = correctly_rounded, .embedded_f32 = ulps(4)},
       .thresholds = for_roots},
      {.name = "rsqrt",
       .reference = math::rsqrt,
       .accuracy = within_or_4(1, 2, 1),
       .thresholds = for_roots,
       .alternative = math::unsigned_rsqrt},
      {.name = "hypot",
       .reference = math::hypot,
       .accuracy = within(2, 4, 3),
       .signature = binary,
       .thresholds = for_roots},
      {.name = "erf", .reference = math::erf, .accuracy = within(4, 16, 4), .thresholds = for_erf},
      {.name = "erfc",
       .reference = math::erfc,
       .accuracy = within(4, 16, 4),
       .thresholds = for_erf,
       .edges = Edges::annex_f_but_zero},
      {.name = "tgamma",
       .reference = math::tgamma,
       .accuracy = within(4, 16, 4),
       .thresholds = for_gamma},
      {.name = "lgamma", .reference = math::lgamma, .accuracy = no_limit, .thresholds = for_gamma},
      {.name = "lgamma_r",
       .reference = math::lgamma,
       .accuracy = no_limit,
       .signature = {.pointer = intn},
       .second = {.reference = math::gamma_sign, .limit_at = unless_gamma_is_nan},
       .thresholds = for_gamma},
  };
}

std::vector<MathRow> exact_rows() {
  return {
      {.name = "ceil", .reference = math::ceil, .thresholds = for_fractions},
      {.name = "floor", .reference = math::floor, .thresholds = for_fractions},
      {.name = "trunc", .reference = math::trunc, .thresholds = for_fractions},
      {.name = "rint", .reference = math::rint, .thresholds = for_fractions},
      {.name = "round", .reference = math::round, .thresholds = for_fractions},
      {.name = "fract",
       .reference = math::fract,
       .signature = {.pointer = gentype},
       .second = {math::floor},
       .thresholds = for_fractions},
      {.name = "modf",
       .reference = math::modf,
       .signature = {.pointer = gentype},
       .second = {math::trunc},
       .thresholds = for_fractions},
      {.name = "fabs", .reference = math::fabs},
      {.name = "copysign", .reference = math::copysign, .signature = binary},
      {.name = "fdim", .reference = math::fdim, .signature = binary},
      // As in C99, these four need not tell -0 from +0.
      {.name = "fmax",
       .reference = math::fmax,
       .signature = binary_or_scalar,
       .either_zero = true,
       .passes_operand = true},
      {.name = "fmin",
       .reference = math::fmin,
       .signature = binary_or_scalar,
       .either_zero = true,
       .passes_operand = true},
      {.name = "maxmag",
       .reference = math::maxmag,
       .signature = binary,
       .either_zero = true,
       .passes_operand = true},
      {.name = "minmag",
       .reference = math::minmag,
       .signature = binary,
       .either_zero = true,
       .passes_operand = true},
      {.name = "fma", .reference = math::fma, .signature = ternary, .sharpen = cancel_product},
      {.name = "mad",
       .reference = math::fma,
       .accuracy = {.f16 = unlimited, .f64 = unlimited, .embedded_f32 = unlimited},
       .signature = ternary,
       .sharpen = cancel_product,
       .edges = Edges::none,
       .alternative = math::multiply_then_add,
       .alternative_if_flushing = math::flushed_multiply_then_add},
      {.name = "fmod", .reference = math::fmod, .signature = binary, .passes_operand = true},
      {.name = "remainder",
       .reference = math::remainder,
       .signature = binary,
       .passes_operand = true},
      {.name = "remquo",
       .reference = math::remainder,
       .signature = {.arguments = {gentype, gentype}, .pointer = intn},
       .second = {.reference = math::remquo_quotient, .canonical = math::low_quotient_bits},
       .passes_operand = true},
      {.name = "frexp",
       .reference = math::frexp,
       .signature = {.pointer = intn},
       .second = {math::frexp_exponent}},
      {.name = "ldexp",
       .reference = math::ldexp,
       .signature = {.arguments = {gentype, intn}, .mixed = {"b"}},
       .passes_operand = true,
       .rounding = Rounding::nearest_even},
      {.name = "logb", .reference = math::logb},
      {.name = "ilogb",
       .reference = math::ilogb,
       .signature = {.result = intn},
       .alternative = math::other_ilogb},
      {.name = "nextafter",
       .reference = math::nextafter,
       .signature = binary,
       .passes_operand = true,
       .alternative = math::nextafter_that_stays,
       .alternative_if_flushing = math::nextafter_without_subnormals},
  };
}

struct ReducedFunction {
  std::string_view full_name;
  std::string_view half_name;
  std::string_view native_name;
  LimitRule domain = nullptr;
};

constexpr std::array<ReducedFunction, 14> reduced_functions{{
    {"cos", "half_cos", "native_cos", up_to_65536},
    {"sin", "half_sin", "native_sin", up_to_65536},
    {"tan", "half_tan", "native_tan", up_to_65536},
    {"divide", "half_divide", "native_divide"},
    {"reciprocal", "half_recip", "native_recip"},
    {"exp", "half_exp", "native_exp"},
    {"exp2", "half_exp2", "native_exp2"},
    {"exp10", "half_exp10", "native_exp10"},
    {"log", "half_log", "native_log"},
    {"log2", "half_log2", "native_log2"},
    {"log10", "half_log10", "native_log10"},
    {"powr", "half_powr", "native_powr"},
    {"rsqrt", "half_rsqrt", "native_rsqrt"},
    {"sqrt", "half_sqrt", "native_sqrt"},
}};

/// half_ and native_ functions are others of the table with less accuracy, and only for float.
std::vector<MathRow> reduced_rows(const std::vector<MathRow>& full_rows) {
  std::vector<MathRow> rows;
  for (const ReducedFunction& function : reduced_functions) {
    const MathRow& full = *std::ranges::find(full_rows, function.full_name, &MathRow::name);
    MathRow half{.name = function.half_name,
                 .reference = full.reference,
                 .accuracy = {.f32 = ulps(8192)},
                 .signature = {.arguments = full.signature.arguments},
                 .thresholds = full.thresholds,
                 .limit_at = function.domain,
                 .edges = full.edges,
                 .alternative = full.alternative,
                 .always_may_flush = true,
                 .types = {f32}};
    MathRow native = half;
    native.name = function.native_name;
    native.accuracy = no_limit;
    native.limit_at =
        full.signature.arguments.size() == 1 ? one_everyday_input : two_everyday_inputs;
    native.edges = Edges::none;
    rows.insert(rows.end(), {half, native});
  }
  return rows;
}

const std::vector<MathRow>& full_rows() {
  static const std::vector<MathRow> rows = [] {
    std::vector<MathRow> all;
    for (const auto table : {operator_rows, trigonometric_rows, exponential_rows, exact_rows}) {
      std::ranges::move(table(), std::back_inserter(all));
    }
    return all;
  }();
  return rows;
}

MathRow rounded_row(std::string_view name) {
  MathRow row = *std::ranges::find(full_rows(), name, &MathRow::name);
  row.accuracy = {};
  return row;
}

/// Collects tests of float alone, a few to a program. With more, one test alone would be slow.
class FloatBatches {
 public:
  FloatBatches(std::string name, std::size_t size, std::vector<Builtin>& tests)
      : name_(std::move(name)), size_(size), tests_(tests) {}

  void add(const MathRow& row, std::string_view variant, Dialect dialect) {
    Builtin& test = tests_.emplace_back(builtin_of("math", row, f32, variant));
    test.batch = dotted({"math", name_, std::to_string(count_++ / size_)});
    test.dialect = dialect;
  }

 private:
  std::string name_;
  std::size_t size_;
  std::vector<Builtin>& tests_;
  std::size_t count_ = 0;
};

}  // namespace

std::vector<Builtin> math_builtins() {
  std::vector<Builtin> tests = bitwise_math_builtins();
  FloatBatches flushing("ftz", 4, tests);
  FloatBatches relaxed("relaxed", 4, tests);
  for (const MathRow& row : full_rows()) {
    for (const Scalar type : row.types) {
      tests.push_back(builtin_of("math", row, type));
      if (row.signature.pointer == Slot::none) continue;
      tests.emplace_back(builtin_of("math", row, type, "generic")).dialect =
          Dialect::generic_pointers;
    }
    if (row.dialect == Dialect::plain) flushing.add(row, "ftz", Dialect::flush_to_zero);
    if (row.relaxed != nullptr) relaxed.add(row, "relaxed", Dialect::relaxed_math);
  }

  static const std::vector<MathRow> reduced = reduced_rows(full_rows());
  FloatBatches reduced_batches("reduced", 4, tests);
  for (const MathRow& row : reduced)
    reduced_batches.add(row, "", Dialect::plain);

  static const std::array exact{rounded_row("divide"), rounded_row("reciprocal"),
                                rounded_row("sqrt")};
  FloatBatches exact_batches("correctly_rounded", exact.size(), tests);
  for (const MathRow& row : exact)
    exact_batches.add(row, "correctly_rounded", Dialect::correctly_rounded);
  return tests;
}

}  // namespace ref
