// How far a floating-point result may be from the exact one.
#pragma once

#include "reference/builtins/numbers.hpp"

namespace ref {

struct Limit {
  enum class Kind : Bits {
    rounded,    ///< Correctly, ties too. It is also what "0 ulp" means.
    bounded,    ///< By the larger of `ulps` and `absolute`.
    unlimited,  ///< Only the edge cases are prescribed. The error is reported.
    undefined,  ///< Nothing is asserted.
  };
  Kind kind = Kind::rounded;
  double ulps = 0;
  double absolute = 0;
};

inline constexpr Limit correctly_rounded{};
inline constexpr Limit unlimited{Limit::Kind::unlimited};
inline constexpr Limit undefined{Limit::Kind::undefined};
constexpr Limit ulps(double count) {
  return {Limit::Kind::bounded, count};
}
constexpr Limit absolute(double error, double or_ulps = 0) {
  return {Limit::Kind::bounded, or_ulps, error};
}

/// The limit of each case of a block.
struct LimitBlock {
  Lanes<Limit::Kind> kind;
  Lanes<double> ulps;
  Lanes<double> absolute;

  [[nodiscard]] Limit at(std::size_t i) const { return {kind[i], ulps[i], absolute[i]}; }
  void set(std::size_t i, Limit limit) {
    kind[i] = limit.kind;
    ulps[i] = limit.ulps;
    absolute[i] = limit.absolute;
  }
};

constexpr Limit either(bool condition, Limit if_true, Limit if_false) {
  return {condition ? if_true.kind : if_false.kind, condition ? if_true.ulps : if_false.ulps,
          condition ? if_true.absolute : if_false.absolute};
}
constexpr Limit only_if(bool is_defined, Limit limit) {
  return {is_defined ? limit.kind : Limit::Kind::undefined, limit.ulps, limit.absolute};
}

/// For a limit that depends on the inputs.
using LimitRule = void (*)(const NumberBlock&, Limit usual, LimitBlock&);

/// Of a lambda from `Numbers` and the usual limit to that case's. Without branches, it vectorises.
template <class Function>
constexpr LimitRule lanewise_limit(Function /*stateless*/) {
  return [](const NumberBlock& block, Limit usual, LimitBlock& limits) {
    for_lanes(block.count,
              [&limits, in = block.inputs.data(), type = block.type, usual](std::size_t i) {
                limits.set(i, Function()(Numbers{in[0][i], in[1][i], in[2][i], type}, usual));
              });
  };
}

}  // namespace ref
