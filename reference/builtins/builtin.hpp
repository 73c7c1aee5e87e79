// What the tables of built-in functions expand to: everything that the engine needs to test one.
#pragma once

#include <functional>
#include <memory>

#include "reference/builtins/oracle.hpp"

namespace ref {

inline const std::vector<int> all_widths{1, 2, 3, 4, 8, 16};
inline const std::vector<int> vector_widths{2, 3, 4, 8, 16};

struct Operand {
  Scalar type;
  int count = 1;         ///< Elements in one case: more for functions that mix lanes, such as dot.
  bool uniform = false;  ///< A scalar beside vectors, as in fmax(float4, float).
  bool in_memory = false;              ///< The expression reaches it itself, as vload_half does.
  std::vector<Bits> special_values{};  ///< Beyond those of its type.
};

/// The inputs of up to `block_size` cases, wherever they lie.
struct CaseTable {
  Bits* data;
  std::size_t count;
  std::size_t inputs;
  std::size_t case_stride = inputs;
  std::size_t input_stride = 1;

  [[nodiscard]] Bits& at(std::size_t index, std::size_t input) const {
    return data[index * case_stride + input * input_stride];
  }
  [[nodiscard]] Column column(std::size_t input, Scalar type) const {
    return {type, reinterpret_cast<std::uint8_t*>(&at(0, input)),
            case_stride * sizeof(Bits) / type.size()};
  }
  /// Where `is_wanted` is 1.
  void replace(std::size_t input, const Lanes<Bits>& is_wanted, const Lanes<Bits>& values) const;
};

using CaseChange = std::function<void(const CaseTable&)>;

/// Of a function that changes the inputs of a single case.
template <class Function>
CaseChange case_by_case(Function change) {
  return [change](const CaseTable& table) {
    const auto loop = [&, cases = table](auto values) {
      for (std::size_t index = 0; index < cases.count; ++index) {
        for (std::size_t input = 0; input < values.size(); ++input)
          values[input] = cases.at(index, input);
        change(std::span<Bits>(values));
        for (std::size_t input = 0; input < values.size(); ++input)
          cases.at(index, input) = values[input];
      }
    };
    // The domains have one input and see every case, so it stays in a register.
    if (table.inputs == 1) return loop(std::array<Bits, 1>{});
    loop(std::vector<Bits>(table.inputs));
  };
}

enum class Pointer { none, named_spaces, generic };

/// Overloads that differ only in their width, and so share inputs and right answers.
struct Operation {
  /// In OpenCL C. The arguments are a, b, c and d, and a second result goes through p. {n} is the
  /// suffix for the width. An operand in memory is vector i of `in` or `out`.
  std::string expression;
  std::vector<Operand> arguments;
  std::vector<Operand> results;
  std::vector<int> widths = all_widths;  ///< How many cases one call takes.
  std::string labels{};                  ///< Of its subcases, besides the width.
  Pointer pointer = Pointer::none;
  std::string pragma{};

  std::function<std::unique_ptr<Oracle>(const Arithmetic&)> make_oracle{};
  /// Changes inputs on which the behaviour is undefined, and leaves all others alone.
  CaseChange into_domain{};
  /// Turns some random cases into hard ones that chance would not find.
  CaseChange sharpen{};

  [[nodiscard]] std::vector<Scalar> input_types() const;
  [[nodiscard]] std::vector<Scalar> output_types() const;
  [[nodiscard]] bool has_uniform_argument() const;
};

/// What a test needs of the device, and so how its program is built.
enum class Dialect {
  plain,  ///< OpenCL C 1.1, which brought vectors of three.
  opencl_c_1_2,
  opencl_c_2_0,
  generic_pointers,
  extended_bit_operations,
  dot_product,
  packed_dot_product,
  round_to_nearest,
  flush_to_zero,
  relaxed_math,
  correctly_rounded,
};

struct Builtin {
  std::string name;   ///< The test's.
  std::string batch;  ///< Tests that share a program. They have one dialect.
  std::string_view rule;
  Dialect dialect = Dialect::plain;
  std::vector<Scalar> types{};  ///< Those that the device must have.
  std::function<std::vector<Operation>()> operations{};
};

std::vector<Builtin> math_builtins();
std::vector<Builtin> integer_builtins();
std::vector<Builtin> convert_builtins();
std::vector<Builtin> relational_builtins();
std::vector<Builtin> common_builtins();
std::vector<Builtin> half_storage_builtins();
std::vector<Builtin> all_builtins();

/// The columns of operands that lie in the arrays `data`.
std::vector<Column> columns_of(const std::vector<Operand>& operands,
                               std::span<std::uint8_t* const> data);

/// The parts with dots between them, leaving out empty ones.
std::string dotted(std::initializer_list<std::string_view> parts);

}  // namespace ref
