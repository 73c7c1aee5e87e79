#include <algorithm>
#include <limits>

#include "reference/builtins/float_function.hpp"

namespace ref {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

bool is_prescribed(const Real& exact, const Numbers& x, Edges edges, Scalar type) {
  if (edges == Edges::none) return false;
  if (exact.is_nan() || exact.is_infinite() || exact.is_zero()) return true;
  const auto is_edge = [&](double input) {
    return !std::isfinite(input) || (input == 0 && edges != Edges::annex_f_but_zero);
  };
  const bool has_edge =
      std::ranges::any_of(x.all, is_edge) || (edges == Edges::annex_f_and_one && x.a == 1);
  return has_edge && exact == to_double(type, exact.rounded_to(type));
}

/// One output of one case, against one of the results that it may have.
class Comparison {
 public:
  Comparison(const FloatFunction& function, std::size_t output, Limit limit, const Real& exact,
             Bits result)
      : output_(function.outputs[output]),
        type_(function.output_types[output]),
        flushes_(function.arithmetic.of(type_).flushes),
        limit_(limit),
        exact_(exact),
        actual_(to_double(type_, result)),
        judgement_{.output = output,
                   .expected = exact.rounded_to(type_, limit.kind == Limit::Kind::rounded
                                                           ? function.rounding_of(output)
                                                           : Rounding::nearest_even)} {
    if (output_.canonical != nullptr) actual_ = output_.canonical(actual_);
  }

  Judgement judge(const Numbers& x) {
    const bool is_edge = type_.is_float() && is_prescribed(exact_, x, output_.edges, type_);
    if (limit_.kind == Limit::Kind::rounded || is_edge) {
      judgement_.flaw = exact_flaw(is_edge ? Flaw::edge_case : Flaw::value);
    } else if (exact_.is_nan() || exact_.is_infinite()) {
      if (limit_.kind == Limit::Kind::bounded) judgement_.flaw = exact_flaw(Flaw::edge_case);
    } else {
      measure();
    }
    return judgement_;
  }

 private:
  /// A result that is subnormal before rounding may become a zero of either sign.
  [[nodiscard]] bool is_flushed(const Real& tolerance) const {
    return flushes_ && actual_ == 0 && exact_.abs() - tolerance < type_.min_normal();
  }

  [[nodiscard]] Flaw exact_flaw(Flaw if_different) const {
    const double expected = to_double(type_, judgement_.expected);
    if (std::isnan(expected) && std::isnan(actual_)) return Flaw::none;
    if (!exact_.is_zero() && is_flushed(0)) return Flaw::none;
    if (actual_ != expected) return if_different;
    const bool sign_counts = type_.is_float() && !output_.either_zero;
    return sign_counts && std::signbit(actual_) != std::signbit(expected) ? Flaw::zero_sign
                                                                          : Flaw::none;
  }

  /// An infinity counts as the number that would follow the largest, or as any beyond that.
  [[nodiscard]] Real distance() const {
    if (std::isnan(actual_)) return infinity;
    if (!std::isinf(actual_)) return (exact_ - actual_).abs();
    const Real beyond = Real(2) * Scalar::power_of_two(type_.max_exponent());
    const Real short_by = beyond - exact_ * std::copysign(1.0, actual_);
    return short_by < 0 ? Real(0) : short_by;
  }

  void measure() {
    const Real ulp = exact_.ulp_in(type_);
    const bool in_ulp = Real(limit_.absolute) <= ulp * limit_.ulps;
    const Real tolerance = in_ulp ? ulp * limit_.ulps : Real(limit_.absolute);
    const bool is_bounded = limit_.kind == Limit::Kind::bounded;
    if (is_flushed(tolerance)) return;

    const Real error = distance();
    judgement_.error = {(in_ulp ? error / ulp : error).to_double(),
                        !is_bounded ? infinity
                        : in_ulp    ? limit_.ulps
                                    : limit_.absolute,
                        in_ulp};
    if (is_bounded && tolerance < error) judgement_.flaw = Flaw::accuracy;
  }

  const FloatOutput& output_;
  Scalar type_;
  bool flushes_;
  Limit limit_;
  const Real& exact_;
  double actual_;
  Judgement judgement_;
};

Limit limit_for(const FloatOutput& output, const Numbers& x) {
  if (!output.limit_at) return output.limit;
  std::vector<Lanes<double>> inputs(std::max<std::size_t>(x.all.size(), 3));
  for (std::size_t input = 0; input < x.all.size(); ++input)
    inputs[input][0] = x.all[input];
  LimitBlock limits;
  output.limit_at({inputs, 1, x.type}, output.limit, limits);
  return limits.at(0);
}

Judgement judge_output(const FloatFunction& function, std::size_t index, const Numbers& x,
                       Bits result) {
  const FloatOutput& output = function.outputs[index];
  const Limit limit = limit_for(output, x);
  if (limit.kind == Limit::Kind::undefined) return {.output = index, .expected = result};

  const auto against = [&](const Reference& reference) {
    return Comparison(function, index, limit, reference.exact(x), result).judge(x);
  };
  const Judgement usual = against(output.reference);
  for (const Reference& alternative : output.alternatives) {
    if (usual.flaw != Flaw::none && against(alternative).flaw == Flaw::none) {
      return {.output = index, .expected = result};
    }
  }
  return usual;
}

Judgement judge_as_given(const FloatFunction& function, std::span<const Bits> inputs,
                         std::span<const Bits> outputs, bool either_zero = false) {
  std::vector<double> values(inputs.size());
  bool has_signalling_nan = false;
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    const Scalar type = function.input_types[input];
    values[input] = to_double(type, inputs[input]);
    if (!type.is_nan(inputs[input])) continue;
    has_signalling_nan = has_signalling_nan || (inputs[input] & type.quiet_bit()) == 0;
    values[input] = to_double(type, inputs[input] | type.quiet_bit());
  }

  Judgement worst{.expected = outputs[0]};
  for (std::size_t output = 0; output < outputs.size(); ++output) {
    // Signalling NaNs need no support, so fmax and pow may or may not overlook one.
    if (has_signalling_nan && function.output_types[output].is_nan(outputs[output])) continue;
    const Judgement next =
        judge_output(function, output, numbers_of(values, function.type), outputs[output]);
    if (next.flaw != Flaw::none && !(either_zero && next.flaw == Flaw::zero_sign)) return next;
    if (next.error && (!worst.error || next.error->share() > worst.error->share())) worst = next;
  }
  return worst;
}

/// A device may take a subnormal operand for zero and yet pass it on as it is, as fmax(x, 0) may.
std::vector<Bits> without_flushed_operands(const FloatFunction& function,
                                           std::span<const Bits> inputs,
                                           std::span<const Bits> flushed,
                                           std::span<const Bits> outputs) {
  std::vector<Bits> results(outputs.begin(), outputs.end());
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    const bool is_passed_on =
        function.input_types[input] == function.output_types[0] && inputs[input] == outputs[0];
    if (is_passed_on) results[0] = flushed[input] == inputs[input] ? results[0] : flushed[input];
  }
  return results;
}

/// A wrong result that involves an unusual number seldom has the same cause as another.
Judgement classified(Judgement judgement, const FloatFunction& function,
                     std::span<const Bits> inputs, std::span<const Bits> outputs) {
  if (judgement.flaw != Flaw::value && judgement.flaw != Flaw::accuracy) return judgement;
  if (function.output_types[judgement.output].is_subnormal(judgement.expected))
    judgement.flaw = Flaw::subnormal;
  const bool is_beside_pole =
      judgement.output > 0 && std::isinf(to_double(function.output_types[0], outputs[0]));
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    const Scalar type = function.input_types[input];
    if (is_beside_pole || !std::isfinite(to_double(type, inputs[input]))) {
      judgement.flaw = Flaw::edge_case;
      break;
    }
    if (type.is_subnormal(inputs[input])) judgement.flaw = Flaw::subnormal;
  }
  return judgement;
}

}  // namespace

Judgement judge(const FloatFunction& function, std::span<const Bits> inputs,
                std::span<const Bits> outputs) {
  const Judgement plain = judge_as_given(function, inputs, outputs);
  const bool has_no_limit = plain.error && std::isinf(plain.error->limit);
  if (plain.flaw == Flaw::none && !has_no_limit) return plain;
  for (const std::vector<Bits>& flushed :
       flushed_variants(inputs, function.input_types, function.arithmetic)) {
    // The sign of a flushed zero is undefined, and so is that of a zero which comes of it.
    const auto is_right = [&](std::span<const Bits> results) {
      return judge_as_given(function, flushed, results, true).flaw == Flaw::none;
    };
    if (is_right(outputs) ||
        (function.outputs[0].passes_operand &&
         is_right(without_flushed_operands(function, inputs, flushed, outputs)))) {
      return {.expected = outputs[0]};
    }
  }
  return classified(plain, function, inputs, outputs);
}

}  // namespace ref
