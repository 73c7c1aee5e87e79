// The judge of the built-ins: results just inside and just outside each kind of limit.
#include <gtest/gtest.h>

#include <algorithm>
#include <cfenv>
#include <cfloat>
#include <set>

#include "reference/builtins/cases.hpp"
#include "reference/builtins/checker.hpp"
#include "reference/builtins/math_references.hpp"
#include "reference/builtins/real.hpp"
#include "reference/builtins/samples.hpp"

namespace ref {
namespace {

const std::vector<Builtin>& table() {
  static const std::vector<Builtin> builtins = all_builtins();
  return builtins;
}

Operation operation_named(const std::string& name, std::size_t index = 0) {
  const auto found = std::ranges::find(table(), name, &Builtin::name);
  if (found == table().end()) throw std::invalid_argument(name);
  return found->operations().at(index);
}

Arithmetic flushing() {
  return {.by_size = {{{true}, {true}, {true}}}};
}

std::vector<Column> columns_over(std::vector<Bits>& values, const std::vector<Scalar>& types) {
  std::vector<Column> columns;
  for (std::size_t i = 0; i < types.size(); ++i)
    columns.push_back({types[i], reinterpret_cast<std::uint8_t*>(&values[i])});
  return columns;
}

/// The verdict of the whole checker, screen and judge together.
Flaw flaw_of(const Operation& operation, const std::vector<double>& inputs,
             const std::vector<double>& outputs, const Arithmetic& arithmetic = {}) {
  const auto bits_of = [](const std::vector<double>& values, const std::vector<Scalar>& types) {
    std::vector<Bits> bits;
    for (std::size_t i = 0; i < values.size(); ++i)
      bits.push_back(from_double(types.at(i), values[i]));
    return bits;
  };
  std::vector<Bits> in = bits_of(inputs, operation.input_types());
  std::vector<Bits> out = bits_of(outputs, operation.output_types());
  Checker checker(operation, arithmetic, 1);
  const ResultRow row{0, 1, 0, columns_over(out, operation.output_types())};
  checker.check(columns_over(in, operation.input_types()), 1, {&row, 1});
  const Score& score = checker.scores()[0];
  EXPECT_EQ(score.flaws.empty(), checker.judge(in, out).flaw == Flaw::none);
  return score.flaws.empty() ? Flaw::none : score.flaws.begin()->first;
}

bool allows(const std::string& test, const std::vector<double>& inputs,
            const std::vector<double>& outputs, const Arithmetic& arithmetic = {}) {
  return flaw_of(operation_named(test), inputs, outputs, arithmetic) == Flaw::none;
}

TEST(Judge, MeasuresFromTheExactResultWithTheSmallerGapAtAPowerOfTwo) {
  EXPECT_TRUE(allows("math.exp2.float", {1}, {2 - 3 * 0x1p-23}));
  EXPECT_FALSE(allows("math.exp2.float", {1}, {2 - 4 * 0x1p-23}));
  EXPECT_TRUE(allows("math.exp2.float", {1}, {2 + 0x1p-22}));
  EXPECT_FALSE(allows("math.exp2.float", {1}, {2 + 2 * 0x1p-22}));
  // 1/3 is 0x1.5555555...p-2, a third of an ULP below the float 0x1.555556p-2.
  EXPECT_TRUE(allows("math.divide.float", {1, 3}, {0x1.55555ap-2}));
  EXPECT_FALSE(allows("math.divide.float", {1, 3}, {0x1.555550p-2}));
  EXPECT_TRUE(allows("math.cbrt.double", {27}, {3 + 2 * 0x1p-51}));
  EXPECT_FALSE(allows("math.cbrt.double", {27}, {3 + 3 * 0x1p-51}));
}

TEST(Judge, LimitsDifferByTypeProfileAndOption) {
  EXPECT_FALSE(allows("math.divide.double", {6, 2}, {3 + 0x1p-51}));
  EXPECT_FALSE(allows("math.divide.correctly_rounded.float", {6, 2}, {3 + 0x1p-22}));
  EXPECT_FALSE(allows("math.cbrt.float", {27}, {3 + 4 * 0x1p-22}));
  EXPECT_TRUE(allows("math.cbrt.float", {27}, {3 + 4 * 0x1p-22}, {.embedded = true}));
  EXPECT_TRUE(allows("math.sqrt.half", {9}, {3 + 0x1p-9}));
  EXPECT_FALSE(allows("math.sqrt.half", {9}, {3 + 0x1p-8}));
  EXPECT_TRUE(allows("math.half_sqrt.float", {9}, {3 + 8192 * 0x1p-22}));
  EXPECT_FALSE(allows("math.half_sqrt.float", {9}, {3 + 8193 * 0x1p-22}));
  EXPECT_TRUE(allows("math.sin.relaxed.float", {0}, {0x1p-11}));
  EXPECT_FALSE(allows("math.sin.relaxed.float", {0}, {0x1.000002p-11}));
  EXPECT_TRUE(allows("math.exp2.relaxed.float", {5}, {32 - 13 * 0x1p-19}));
  EXPECT_FALSE(allows("math.exp2.relaxed.float", {5}, {32 - 14 * 0x1p-19}));
  EXPECT_TRUE(allows("common.mix.float", {0, 2, 0.5}, {1.00099}));
  EXPECT_FALSE(allows("common.mix.float", {0, 2, 0.5}, {1.00101}));
}

TEST(Judge, CorrectRoundingIncludesTiesAndTheDevicesMode) {
  EXPECT_TRUE(allows("math.add.float", {1, 0x1p-24}, {1}));
  EXPECT_FALSE(allows("math.add.float", {1, 0x1p-24}, {1 + 0x1p-23}));
  // In a double, this sum would look like a tie.
  EXPECT_FALSE(allows("math.fma.float", {0x1.001p0, 0x1.001p0, 0x1p-80}, {0x1.002p0}));
  EXPECT_TRUE(allows("math.fma.float", {0x1.001p0, 0x1.001p0, 0x1p-80}, {0x1.002002p0}));
  Arithmetic truncating{.embedded = true};
  truncating.to_change(f32).rounding = Rounding::toward_zero;
  EXPECT_FALSE(allows("math.add.float", {1, -1e-30}, {1}, truncating));
  EXPECT_TRUE(allows("math.add.float", {1, -1e-30}, {1 - 0x1p-24}, truncating));
}

TEST(Judge, ASaturatedNanMustBeZeroOnlyFromOpenCl31) {
  const std::string test = "convert.float.int.sat.default";
  EXPECT_FALSE(allows(test, {NAN}, {-1}));
  EXPECT_TRUE(allows(test, {NAN}, {-1}, {.saturates_nan_to_zero = false}));
  EXPECT_FALSE(allows(test, {INFINITY}, {-1}, {.saturates_nan_to_zero = false}));
}

TEST(Judge, NextAfterMayGiveEitherZeroBetweenTheTwo) {
  EXPECT_TRUE(allows("math.nextafter.float", {0.0, -0.0}, {0.0}));
  EXPECT_TRUE(allows("math.nextafter.float", {0.0, -0.0}, {-0.0}));
  EXPECT_FALSE(allows("math.nextafter.float", {0.0, 0.0}, {-0.0}));
}

TEST(Judge, OverflowIsLegalOnlyWithinTheLimit) {
  EXPECT_TRUE(allows("math.divide.float", {FLT_MAX - 0x1p104, 1}, {INFINITY}));
  EXPECT_FALSE(allows("math.divide.float", {FLT_MAX - 0x1p105, 1}, {INFINITY}));
  EXPECT_TRUE(allows("math.exp2.float", {128}, {FLT_MAX}));
  EXPECT_FALSE(allows("math.exp2.float", {129}, {FLT_MAX}));
  EXPECT_FALSE(allows("math.exp2.float", {1e30}, {-INFINITY}));
  EXPECT_FALSE(allows("math.multiply.float", {FLT_MAX, 1}, {INFINITY}));
}

TEST(Judge, PrescribedResultsAreExact) {
  EXPECT_EQ(flaw_of(operation_named("math.cospi.float"), {0.5}, {-0.0}), Flaw::zero_sign);
  EXPECT_EQ(flaw_of(operation_named("math.exp.float"), {0}, {1 + 0x1p-23}), Flaw::edge_case);
  EXPECT_TRUE(allows("math.exp10.float", {0}, {1 + 0x1p-23}));
  EXPECT_FALSE(allows("math.pow.float", {1, 5}, {1 + 0x1p-23}));
  EXPECT_FALSE(allows("math.log.float", {1}, {0x1p-149}));
  EXPECT_FALSE(allows("math.lgamma.float", {2}, {1e-9}));
  EXPECT_TRUE(allows("math.lgamma.float", {3}, {1e9}));
  EXPECT_FALSE(allows("math.sin.float", {1}, {NAN}));
  EXPECT_FALSE(allows("math.sqrt.float", {-1}, {0}));
  EXPECT_TRUE(allows("math.sqrt.float", {-1}, {-NAN}));
}

TEST(Judge, KnowsTheEdgeCasesThatOpenClAdds) {
  const std::vector<std::tuple<std::string, std::vector<double>, std::vector<double>>> answers = {
      {"acospi", {1}, {0}},
      {"atanpi", {-INFINITY}, {-0.5}},
      {"atan2pi", {-0.0, -0.0}, {-1}},
      {"atan2pi", {INFINITY, -INFINITY}, {0.75}},
      {"ceil", {-0.5}, {-0.0}},
      {"cospi", {-1.5}, {0}},
      {"fract", {-0.0}, {-0.0, -0.0}},
      {"fract", {-INFINITY}, {-0.0, -INFINITY}},
      {"fract", {-1e-30}, {0x1.fffffep-1, -1}},
      {"frexp", {INFINITY}, {INFINITY, 0}},
      {"lgamma_r", {-2}, {INFINITY, 0}},
      {"modf", {-INFINITY}, {-0.0, -INFINITY}},
      {"nextafter", {-0.0, 1}, {0x1p-149}},
      {"pown", {NAN, 0}, {1}},
      {"pown", {-0.0, -3}, {-INFINITY}},
      {"powr", {-0.0, -3}, {INFINITY}},
      {"powr", {1, INFINITY}, {NAN}},
      {"powr", {0, 0}, {NAN}},
      {"remquo", {7, 2}, {-1, 4}},
      {"remquo", {1, 0}, {NAN, 0}},
      {"rootn", {-0.0, -2}, {INFINITY}},
      {"rootn", {-0.0, 3}, {-0.0}},
      {"rootn", {-8, 2}, {NAN}},
      {"round", {-0.25}, {-0.0}},
      {"sinpi", {-3}, {-0.0}},
      {"tanpi", {3}, {-0.0}},
      {"tanpi", {-2}, {-0.0}},
      {"tanpi", {2.5}, {INFINITY}},
      {"tanpi", {-0.5}, {-INFINITY}},
  };
  for (auto [function, inputs, outputs] : answers) {
    EXPECT_TRUE(allows("math." + function + ".float", inputs, outputs))
        << function << " " << inputs[0];
    outputs[0] = std::isnan(outputs[0]) ? 0 : -outputs[0];
    EXPECT_FALSE(allows("math." + function + ".float", inputs, outputs))
        << function << " " << inputs[0];
  }
}

TEST(Judge, FlushingIsLegalOnlyWhereTheDeviceMayFlush) {
  for (const bool flushes : {false, true}) {
    const Arithmetic arithmetic = flushes ? flushing() : Arithmetic{};
    EXPECT_EQ(allows("math.multiply.float", {0x1p-100, 0x1p-30}, {-0.0}, arithmetic), flushes);
    EXPECT_EQ(allows("math.log.float", {0x1p-140}, {-INFINITY}, arithmetic), flushes);
    EXPECT_EQ(allows("math.nextafter.float", {0, 1}, {FLT_MIN}, arithmetic), flushes);
    EXPECT_EQ(allows("convert.float.int.rtp", {0x1p-140}, {0}, arithmetic), flushes);
    EXPECT_EQ(allows("relational.isequal.float", {0x1p-140, 0}, {1}, arithmetic), flushes);
    EXPECT_FALSE(allows("math.multiply.float", {0x1p-100, 0x1p-26}, {0}, arithmetic));
    EXPECT_TRUE(allows("math.half_sqrt.float", {0x1p-140}, {0}, arithmetic));
  }
}

TEST(Judge, AllowsEachPermittedChoiceAndNoOther) {
  const std::vector<double> cancelling{0x1.001p0, 0x1.001p0, -0x1.002p0};
  EXPECT_TRUE(allows("math.mad.float", cancelling, {0x1p-24}));
  EXPECT_TRUE(allows("math.mad.float", cancelling, {0}));
  EXPECT_FALSE(allows("math.mad.float", cancelling, {0x1p-23}));
  EXPECT_FALSE(allows("math.fp_contract.off.float", cancelling, {0x1p-24}));
  EXPECT_TRUE(allows("math.remquo.float", {-1000, 1}, {-0.0, -1000}));
  EXPECT_TRUE(allows("math.remquo.float", {-1000, 1}, {-0.0, -104}));
  EXPECT_FALSE(allows("math.remquo.float", {-1000, 1}, {-0.0, -40}));
  EXPECT_FALSE(allows("math.remquo.float", {-1000, 1}, {-0.0, 104}));
  EXPECT_TRUE(allows("math.ilogb.float", {0}, {-INT32_MAX}));
  EXPECT_FALSE(allows("math.ilogb.float", {0}, {INT32_MAX}));
}

TEST(Judge, AllowancesStayAsNarrowAsTheirReasons) {
  EXPECT_TRUE(allows("math.fmax.float", {-0x1p-140, 0}, {-0x1p-140}, flushing()));
  EXPECT_FALSE(allows("math.floor.float", {0x1p-140}, {0x1p-140}, flushing()));
  EXPECT_FALSE(allows("math.ldexp.float", {1, -1}, {1}, flushing()));
  EXPECT_FALSE(allows("math.sinh.relaxed.float", {1e-7}, {0}));
  EXPECT_FALSE(allows("common.normalize.float", {-0.0}, {0}));
  EXPECT_FALSE(allows("common.dot.half", {0.005, 0.005}, {0}));
  EXPECT_FALSE(allows("common.smoothstep.double", {0, 1, 5}, {-3}));
  EXPECT_FALSE(allows("math.nan.float", {1}, {0x7F80'0000}));
  EXPECT_FALSE(allows("convert.float.uchar.cast", {255}, {254}));
}

TEST(Judge, AssertsNothingOutsideTheDomain) {
  EXPECT_TRUE(allows("math.half_sin.float", {65537}, {7}));
  EXPECT_FALSE(allows("math.half_sin.float", {65536}, {7}));
  EXPECT_TRUE(allows("convert.float.char.default", {128}, {5}));
  EXPECT_FALSE(allows("convert.float.char.sat.default", {128}, {5}));
  EXPECT_TRUE(allows("convert.float.ulong.sat.rte", {0x1p64}, {0x1p64}));
  EXPECT_TRUE(allows("convert.float.int.sat.rte", {NAN}, {0}));
  EXPECT_FALSE(allows("convert.int.uchar.default", {257}, {255}));
}

TEST(Judge, IgnoresTheThreadsRoundingMode) {
  const Operation operation = operation_named("convert.double.int.rte");
  std::fesetround(FE_UPWARD);
  const Flaw flaw = flaw_of(operation, {2.5}, {2});
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(flaw, Flaw::none);
}

/// Gives the screen results around the right one, and has the judge look at all that it accepts.
void expect_screen_to_be_safe(const std::string& name, const Operation& operation,
                              const Arithmetic& arithmetic) {
  const std::vector<Scalar> in_types = operation.input_types();
  const std::vector<Scalar> out_types = operation.output_types();
  const std::unique_ptr<Oracle> oracle = operation.make_oracle(arithmetic);
  const CaseList cases = chosen_cases(operation, 3, 150);
  for (std::size_t first = 0; first < cases.size(); first += in_types.size()) {
    std::vector<Bits> inputs(&cases[first], &cases[first] + in_types.size());
    std::vector<Bits> right(out_types.size(), 0x55);
    for (std::size_t round = 0; round < right.size(); ++round) {
      const Judgement judgement = oracle->judge(inputs, right);
      right[judgement.output] = judgement.expected;
    }
    oracle->load(columns_over(inputs, in_types), 1);
    const Scalar type = out_types[0];
    for (const Bits step : {Bits{1}, -Bits{1}, Bits{2}, -Bits{3}, Bits{4}, -Bits{5}, Bits{6},
                            Bits{17}, Bits{8194}, type.sign_bit(), -right[0]}) {
      std::vector<Bits> outputs = right;
      outputs[0] = (right[0] + step) & type.mask();
      Screening screening;
      oracle->screen(columns_over(outputs, out_types), screening);
      if (!screening.doubtful.empty()) continue;
      ASSERT_EQ(oracle->judge(inputs, outputs).flaw, Flaw::none)
          << name << std::hex << " of " << inputs[0] << ", " << inputs.back() << " gives "
          << outputs[0];
    }
  }
}

TEST(Screen, NeverAcceptsWhatTheJudgeRefuses) {
  for (const Builtin& builtin : table()) {
    const bool has_floats =
        !builtin.types.empty() && std::ranges::all_of(builtin.types, &Scalar::is_float);
    if (!has_floats || builtin.name.find("shuffle") != std::string::npos) continue;
    const bool flushes =
        builtin.dialect == Dialect::flush_to_zero || builtin.dialect == Dialect::relaxed_math;
    const std::vector<Operation> operations = builtin.operations();
    const Operation& operation =
        operations.back().has_uniform_argument() ? operations.front() : operations.back();
    expect_screen_to_be_safe(builtin.name, operation, flushes ? flushing() : Arithmetic{});
  }
}

TEST(Rounding, AgreesWithMpfrInEveryMode) {
  const std::array<mpfr_rnd_t, 4> modes{MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD};
  MPFR_DECL_INIT(exact, 64);
  for (std::uint64_t i = 0; i < 40'000; ++i) {
    const std::uint64_t significand = random_at(1, i) >> i % 64 << i / 64 % 40;
    const int exponent =
        static_cast<int>(random_at(2, i) % 2400) / (i % 2 == 0 ? 1 : 8) - (i % 2 == 0 ? 1250 : 200);
    const bool negative = i % 3 == 0;
    mpfr_set_uj_2exp(exact, significand, exponent, MPFR_RNDN);
    mpfr_setsign(exact, exact, negative, MPFR_RNDN);
    for (std::size_t mode = 0; mode < modes.size(); ++mode) {
      ASSERT_EQ(round_to(f64, negative, significand, exponent, Rounding(mode)),
                std::bit_cast<Bits>(mpfr_get_d(exact, modes[mode])));
      ASSERT_EQ(round_to(f32, negative, significand, exponent, Rounding(mode)),
                std::bit_cast<std::uint32_t>(mpfr_get_flt(exact, modes[mode])));
    }
  }
  for (Bits half = 0; half <= f16.infinity(); ++half)
    ASSERT_EQ(from_double(f16, to_double(f16, half)), half);
  EXPECT_EQ(to_double(f16, 0x7BFF), 65504);
  EXPECT_EQ(from_double(f16, 65520), f16.infinity());
}

TEST(Rounding, TheQuickWayToAHalfIsTheExactOne) {
  for (Bits half = 0; half < 0xFFFF; ++half) {
    const double value = to_double(f16, half);
    const double tie = (value + to_double(f16, half + 1)) / 2;
    for (const double near : {value, tie, std::nextafter(tie, 0), tie * (1 + 0x1p-52), value * 3.1})
      ASSERT_EQ(nearest_half(near), from_double(f16, near)) << std::hexfloat << near;
  }
}

TEST(References, NextAfterMovesByOneInTheBits) {
  const Reference next_after = math::nextafter();
  for (const Scalar type : float_types) {
    for (const Bits bits : binade_edges(type)) {
      const double value = to_double(type, bits);
      if (value == 0 || !std::isfinite(value)) continue;
      const double outward = std::copysign(INFINITY, value);
      ASSERT_EQ(next_after.exact({value, outward, 0, type}).rounded_to(type), bits + 1) << value;
      ASSERT_EQ(next_after.exact({value, -outward, 0, type}).rounded_to(type), bits - 1) << value;
    }
    EXPECT_EQ(next_after.exact({INFINITY, 0, 0, type}).rounded_to(type), type.infinity() - 1);
  }
}

TEST(Cases, AnExhaustiveSweepHasEveryInput) {
  for (const std::size_t overload : {0, 1}) {  // max(uchar4, uchar4) and max(uchar4, uchar)
    const Operation operation = operation_named("integer.max.uchar", overload);
    const Sweep sweep(operation, 7, 24, 0);
    std::vector<std::uint8_t> a(sweep.size());
    std::vector<std::uint8_t> b(sweep.size());
    sweep.write(0, sweep.size(), std::array{Column{u8, a.data()}, Column{u8, b.data()}});
    std::set<int> pairs;
    for (std::size_t i = 0; i < a.size(); ++i)
      pairs.insert(a[i] << 8 | b[i]);
    EXPECT_EQ(pairs.size(), 65536U);
  }
}

TEST(Cases, CoverEveryBinadeAndSuitEveryLane) {
  const Operation operation = operation_named("math.sin.double");
  const CaseList cases = padded(operation, chosen_cases(operation, 1));
  std::set<Bits> signs_and_exponents;
  for (const Bits value : cases)
    signs_and_exponents.insert(value >> 52);
  EXPECT_EQ(signs_and_exponents.size(), 4096U);
  EXPECT_TRUE(cases.size() % 2 != 0 && cases.size() % 3 != 0);
  EXPECT_NE(chosen_cases(operation, 1), chosen_cases(operation, 2));
}

}  // namespace
}  // namespace ref
