// The oracle for operations with exactly one right result.
#pragma once

#include "reference/builtins/builtin.hpp"

namespace ref {

struct BitBlock {
  std::size_t count = 0;
  Arithmetic arithmetic;
  std::span<const Column> columns;  ///< The inputs where they lie.
  std::vector<Lanes<Bits>> inputs;
  std::vector<Lanes<Bits>> outputs;  ///< Bits above an output's type are ignored.
  Lanes<Bits> is_undefined{};        ///< 1 where any result will do.
};

struct BitReference {
  /// Fills in the outputs.
  std::function<void(BitBlock&)> compute;
  /// Floating-point operands count as numbers and not only as bits, so subnormals may be flushed.
  bool is_arithmetic = false;
  bool any_nan_will_do = false;
};

void set_oracle(Operation& operation, const BitReference& reference);

/// The inputs of one case of an integer function.
struct Integers {
  Wide a;
  Wide b;
  Wide c;
  Wide d;
  Scalar type;  ///< The generic type, after any promotion.
};

/// Gives a function on `Integers` the operands' values.
class IntegerFunction {
 public:
  IntegerFunction() = default;

  /// The loop is compiled once for each function, with that function inlined.
  template <class Function>
  IntegerFunction(Function function)  // NOLINT: tables list plain lambdas.
      : loop_([function](BitBlock& block, Scalar type, const std::array<Scalar, 4>& types) {
          const auto input = [&](std::size_t index) {
            return block.inputs[std::min(index, block.inputs.size() - 1)].data();
          };
          const std::array<const Bits*, 4> in{input(0), input(1), input(2), input(3)};
          const std::array<Scalar, 4> of = types;
          Bits* __restrict out = block.outputs[0].data();
          for (std::size_t i = 0, count = block.count; i < count; ++i) {
            out[i] = static_cast<Bits>(
                function(Integers{of[0].wrap(in[0][i]), of[1].wrap(in[1][i]), of[2].wrap(in[2][i]),
                                  of[3].wrap(in[3][i]), type}));
          }
        }) {}

  [[nodiscard]] BitReference reference_for(const Operation& operation, Scalar type) const;

 private:
  std::function<void(BitBlock&, Scalar, const std::array<Scalar, 4>&)> loop_;
};

/// Makes `Operation::into_domain` of a function that changes `Integers`.
class IntegerDomain {
 public:
  IntegerDomain() = default;

  template <class Function>
  IntegerDomain(Function change)  // NOLINT: tables list plain lambdas.
      : loop_([change](const CaseTable& table, Scalar type, const std::array<Scalar, 4>& types) {
          const CaseTable cases = table;
          const std::array<Scalar, 4> of = types;
          for (std::size_t i = 0; i < cases.count; ++i) {
            const auto get = [&](std::size_t input) {
              return input < cases.inputs ? of[input].wrap(cases.at(i, input)) : 0;
            };
            const auto set = [&](std::size_t input, Wide value) {
              if (input < cases.inputs)
                cases.at(i, input) = static_cast<Bits>(value) & of[input].mask();
            };
            Integers x{get(0), get(1), get(2), get(3), type};
            change(x);
            set(0, x.a);
            set(1, x.b);
            set(2, x.c);
            set(3, x.d);
          }
        }) {}

  [[nodiscard]] CaseChange change_for(const Operation& operation, Scalar type) const;

 private:
  std::function<void(const CaseTable&, Scalar, const std::array<Scalar, 4>&)> loop_;
};

}  // namespace ref
