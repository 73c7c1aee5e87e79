// The inputs of floating-point functions as numbers, one case or a block of them at a time.
#pragma once

#include "reference/builtins/builtin.hpp"
#include "reference/builtins/vectorised.hpp"

namespace ref {

/// The inputs of one case, which doubles hold exactly.
struct Numbers {
  double a;
  double b;
  double c;
  Scalar type;                    ///< The generic type.
  std::span<const double> all{};  ///< For functions of more than three.
};

inline Numbers numbers_of(std::span<const double> inputs, Scalar type) {
  return {inputs[0], inputs.size() > 1 ? inputs[1] : 0, inputs.size() > 2 ? inputs[2] : 0, type,
          inputs};
}

struct NumberBlock {
  std::span<const Lanes<double>> inputs;  ///< At least three, of which unused ones are 0.
  std::size_t count;
  Scalar type;
};

using NumberChange = void (*)(std::span<Lanes<double>, 3> inputs, std::size_t count, Scalar type);

/// Of a lambda that changes `Numbers`. It is inlined, so that the loop may vectorise.
template <class Function>
constexpr NumberChange lanewise_change(Function /*stateless*/) {
  return [](std::span<Lanes<double>, 3> inputs, std::size_t count, Scalar type) {
    for_lanes(count, [in = inputs.data(), type](std::size_t i) {
      Numbers x{in[0][i], in[1][i], in[2][i], type};
      Function()(x);
      in[0][i] = x.a;
      in[1][i] = x.b;
      in[2][i] = x.c;
    });
  };
}

/// Makes `Operation::into_domain` or `sharpen` for up to three inputs of one type.
CaseChange on_numbers(Scalar type, NumberChange change);

}  // namespace ref
