// What the files behind math_references.hpp share.
#pragma once

#include <limits>

#include "reference/builtins/math_references.hpp"
#include "reference/builtins/sleef.hpp"

namespace ref::math {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

using UnaryMpfr = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using BinaryMpfr = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

inline std::function<Real(const Numbers&)> by_mpfr(UnaryMpfr function) {
  return [=](const Numbers& x) { return Real::of(function, Real(x.a)); };
}
inline std::function<Real(const Numbers&)> by_mpfr(BinaryMpfr function) {
  return [=](const Numbers& x) { return Real::of(function, Real(x.a), Real(x.b)); };
}

inline Estimate by_sleef(Block (*function)(const Block&, std::size_t), double error = 1) {
  const auto compute = [=](const NumberBlock& x, Block& out) {
    const QuickUnderflow underflow(x.type != f64);
    out = function(x.inputs[0], x.count);
  };
  return {compute, error};
}
inline Estimate by_sleef(Block (*function)(const Block&, const Block&, std::size_t),
                         double error = 1) {
  const auto compute = [=](const NumberBlock& x, Block& out) {
    const QuickUnderflow underflow(x.type != f64);
    out = function(x.inputs[0], x.inputs[1], x.count);
  };
  return {compute, error};
}

/// The block of `function(values...)`, lane by lane.
template <class Function, class... Blocks>
Block each(std::size_t count, Function function, const Blocks&... blocks) {
  Block out;
  // Whole vectors, since SLEEF reads those.
  fill_lanes(out.data(), (count + 7) / 8 * 8,
             [&, function](std::size_t i) -> double { return function(blocks[i]...); });
  return out;
}

/// `estimate`, with each value replaced by `correct(value, first input)`.
template <class Function>
Estimate corrected(const Estimate& estimate, double error, Function correct) {
  const auto compute = [=](const NumberBlock& x, Block& out) {
    estimate.compute(x, out);
    out = each(x.count, correct, out, x.inputs[0]);
  };
  return {compute, error};
}

/// For a function with slope 1 at 0. The default bound suits one without a square term.
inline Estimate identity_near_zero(const Estimate& estimate, double bound = 0x1p-30) {
  return corrected(estimate, estimate.error,
                   [=](double value, double x) { return std::abs(x) < bound ? x : value; });
}

inline bool is_whole(double x) {
  return std::trunc(x) == x;
}
inline bool is_odd(double x) {
  return is_whole(x) & !is_whole(x / 2) & (std::abs(x) >= 1);
}

}  // namespace ref::math
