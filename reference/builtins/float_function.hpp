// How the right result of a floating-point function is described.
#pragma once

#include "reference/builtins/limit.hpp"
#include "reference/builtins/real.hpp"

namespace ref {

/// An estimate's answer for inputs outside the range in which it can be trusted.
inline constexpr Bits unknown_bits = 0x7FFC'A5E5'0DD5'0001;
inline constexpr double unknown = std::bit_cast<double>(unknown_bits);

/// A quick way to a function's values. Its zeros, infinities and NaNs are the right ones.
struct Estimate {
  std::function<void(const NumberBlock&, Block&)> compute;
  double error = 0;  ///< At most, in ULP of a double. 0.5 promises correct rounding.

  /// For a narrower type, an estimate that is inexact anyway may trade accuracy for speed.
  /// Far below that type's range, it then has only the right sign.
  [[nodiscard]] double error_for(Scalar type) const {
    return error > 0.5 && type != f64 ? 0x1p12 : error;
  }
};

struct Reference {
  std::function<Real(const Numbers&)> exact{};
  Estimate estimate{};
};

template <class Function>
Estimate lanewise(Function function, double error) {
  const auto compute = [function](const NumberBlock& block, Block& out) {
    const Lanes<double>* in = block.inputs.data();
    fill_lanes(out.data(), block.count, [=, type = block.type](std::size_t i) -> double {
      return function(Numbers{in[0][i], in[1][i], in[2][i], type});
    });
  };
  return {compute, error};
}

/// For a function whose exact result is a double.
template <class Function>
Reference exactly(Function function) {
  return {[function](const Numbers& x) { return Real(function(x)); }, lanewise(function, 0)};
}

/// Which results must be exact, whatever the limit.
enum class Edges {
  none,
  /// C99's Annex F and OpenCL's additions: NaNs, zeros and poles, and every representable result of
  /// an input that is zero, infinite or NaN.
  annex_f,
  annex_f_but_zero,  ///< The result for an input of zero is not prescribed, as for exp10.
  annex_f_and_one,   ///< So is the result where the first input is 1, as for pow.
};

struct FloatOutput {
  Reference reference{};
  Limit limit = correctly_rounded;
  /// If the limit depends on the inputs. It gets the usual one.
  std::function<void(const NumberBlock&, Limit, LimitBlock&)> limit_at{};
  Edges edges = Edges::annex_f;
  bool either_zero = false;
  bool passes_operand = false;            ///< Its result may be one of its operands, untouched.
  std::vector<Reference> alternatives{};  ///< Other results that are allowed.
  double (*canonical)(double) = nullptr;  ///< Drops the part of a result that is free.
  std::optional<Rounding> rounding{};     ///< The device's, unless given.
};

struct FloatFunction {
  Scalar type;
  std::vector<Scalar> input_types;
  std::vector<Scalar> output_types;
  Arithmetic arithmetic;
  std::vector<FloatOutput> outputs;

  [[nodiscard]] Rounding rounding_of(std::size_t output) const {
    return outputs[output].rounding.value_or(arithmetic.of(output_types[output]).rounding);
  }
};

/// `describe` may also widen what the arithmetic allows.
void set_oracle(Operation& operation, Scalar type,
                const std::function<std::vector<FloatOutput>(Arithmetic&)>& describe);

/// The exact verdict, by the chapter "OpenCL Numerical Compliance".
Judgement judge(const FloatFunction& function, std::span<const Bits> inputs,
                std::span<const Bits> outputs);

}  // namespace ref
