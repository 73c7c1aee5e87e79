// Each quick estimate against MPFR, on every instruction set that this host has.
#include <gtest/gtest.h>

#include <cstdlib>

#include "reference/builtins/cases.hpp"
#include "reference/builtins/math_references.hpp"
#include "reference/builtins/samples.hpp"

namespace ref {
namespace {

struct Function {
  const char* name;
  Reference (*make)();
  int arguments = 1;
  bool second_is_int = false;
};

#define FUNCTION(name, ...) (Function{#name, math::name, __VA_ARGS__})

void PrintTo(const Function& function, std::ostream* stream) {
  *stream << function.name;
}

/// The inputs of the function's own test, and a sample. ESTIMATE_SAMPLES makes that larger.
CaseList inputs_for(const Function& function, Scalar type) {
  Operation operation{.arguments = std::vector<Operand>(function.arguments, {type})};
  if (function.second_is_int) operation.arguments[1] = {i32};
  for (const Builtin& builtin : math_builtins()) {
    if (builtin.name == dotted({"math", function.name, type.name}))
      operation = builtin.operations()[0];
  }
  CaseList cases = chosen_cases(operation, 1);
  const char* more = std::getenv("ESTIMATE_SAMPLES");
  const std::vector<Scalar> types = operation.input_types();
  for (std::size_t i = 0; i < types.size() * (more == nullptr ? 2000 : std::stoul(more)); ++i) {
    cases.push_back(sample(types[i % types.size()], random_at(2, i)));
  }
  return cases;
}

testing::AssertionResult is_trustworthy(double estimate, const Real& exact, double allowed_error,
                                        Scalar type) {
  if (std::bit_cast<Bits>(estimate) == unknown_bits) return testing::AssertionSuccess();
  const double nearest = to_double(f64, exact.rounded_to(f64));
  bool holds = std::bit_cast<Bits>(estimate) == std::bit_cast<Bits>(nearest) ||
               (std::isnan(estimate) && exact.is_nan());
  const bool is_edge = exact.is_nan() || exact.is_infinite() || exact.is_zero();
  if (!holds && !is_edge && allowed_error > 0.5) {
    const bool are_negligible = type != f64 && std::signbit(estimate) == std::signbit(nearest) &&
                                std::abs(estimate) < 0x1p-900 && std::abs(nearest) < 0x1p-900;
    holds = are_negligible || (exact - estimate).abs() <= exact.ulp_in(f64) * allowed_error;
  }
  if (holds) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << std::hexfloat << "the estimate is " << estimate << " and not " << nearest;
}

class Estimates : public testing::TestWithParam<Function> {
 protected:
  ~Estimates() override { instruction_set = best_instruction_set(); }

  void check_block(Scalar type, std::span<const Bits> cases) {
    const std::size_t arguments = GetParam().arguments;
    const std::size_t count = cases.size() / arguments;
    std::vector<Lanes<double>> inputs(3);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const Scalar of = i % arguments == 1 && GetParam().second_is_int ? i32 : type;
      inputs[i % arguments][i / arguments] =
          to_double(of, of.is_nan(cases[i]) ? cases[i] | of.quiet_bit() : cases[i]);
    }
    std::vector<Lanes<double>> estimates(static_cast<int>(best_instruction_set()) + 1);
    for (std::size_t set = 0; set < estimates.size(); ++set) {
      instruction_set = static_cast<InstructionSet>(set);
      reference_.estimate.compute({inputs, count, type}, estimates[set]);
    }
    for (std::size_t i = 0; i < count && failures_ < 4; ++i) {
      const Real exact = reference_.exact({inputs[0][i], inputs[1][i], inputs[2][i], type});
      for (const Lanes<double>& estimate : estimates) {
        const testing::AssertionResult result =
            is_trustworthy(estimate[i], exact, reference_.estimate.error_for(type), type);
        if (result) continue;
        ADD_FAILURE() << type.name << std::hexfloat << " " << inputs[0][i] << ", " << inputs[1][i]
                      << ": " << result.message();
        ++failures_;
        break;
      }
    }
  }

  const Reference reference_ = GetParam().make();
  int failures_ = 0;
};

TEST_P(Estimates, AreWithinTheirStatedError) {
  for (const Scalar type : {f16, f32, f64}) {
    const CaseList cases = inputs_for(GetParam(), type);
    const std::size_t step = block_size * GetParam().arguments;
    for (std::size_t first = 0; first < cases.size(); first += step) {
      check_block(type, std::span(cases).subspan(first, std::min(step, cases.size() - first)));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    Math, Estimates,
    testing::Values(FUNCTION(sin), FUNCTION(cos), FUNCTION(tan), FUNCTION(sinpi), FUNCTION(cospi),
                    FUNCTION(tanpi), FUNCTION(asin), FUNCTION(acos), FUNCTION(atan),
                    FUNCTION(atan2, 2), FUNCTION(asinpi), FUNCTION(acospi), FUNCTION(atanpi),
                    FUNCTION(atan2pi, 2), FUNCTION(degrees), FUNCTION(radians), FUNCTION(exp),
                    FUNCTION(exp2), FUNCTION(exp10), FUNCTION(expm1), FUNCTION(log), FUNCTION(log2),
                    FUNCTION(log10), FUNCTION(log1p), FUNCTION(sinh), FUNCTION(cosh),
                    FUNCTION(tanh), FUNCTION(asinh), FUNCTION(acosh), FUNCTION(atanh),
                    FUNCTION(pow, 2), FUNCTION(powr, 2), FUNCTION(rootn, 2, true), FUNCTION(cbrt),
                    FUNCTION(hypot, 2), FUNCTION(erf), FUNCTION(erfc), FUNCTION(tgamma),
                    FUNCTION(add, 2), FUNCTION(subtract, 2), FUNCTION(multiply, 2),
                    FUNCTION(divide, 2), FUNCTION(reciprocal), FUNCTION(fma, 3),
                    FUNCTION(multiply_then_add, 3), FUNCTION(sqrt), FUNCTION(rsqrt),
                    FUNCTION(fdim, 2), FUNCTION(ldexp, 2, true), FUNCTION(fract), FUNCTION(fmod, 2),
                    FUNCTION(remainder, 2), FUNCTION(remquo_quotient, 2)));

}  // namespace
}  // namespace ref
