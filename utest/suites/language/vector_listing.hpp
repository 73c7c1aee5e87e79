// Writes a kernel on vectors and its model side by side, since C++ has no swizzles.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reference/builtins/scalar.hpp"
#include "utest/suites/language/engine.hpp"

namespace utest::language {

/// A work-item's operands are four vectors of 16 lanes. `a` and `b` hold what matters to a
/// condition: zeros of either sign, NaN and single bits. `c` and `d` hold ordinary values.
enum Operand { a = 0, b = 16, c = 32, d = 48 };
using Operands = std::array<ref::Bits, 64>;

void shape_vector_operands(ref::Scalar type, std::span<Word> row, Random& random);

std::string vector_type(ref::Scalar type, std::size_t width);

/// An expression that only moves lanes.
struct Selection {
  std::string text;
  std::vector<int> lanes;  ///< Indices into the operands; `undefined` for the fourth of three.

  static constexpr int undefined = -1;
  /// `suffix` is what follows the dot, such as "wzy", "s0A" or "odd".
  [[nodiscard]] Selection swizzle(const std::string& suffix) const;
};

/// The variable `a4`, `c16` and so on, which every listing declares.
Selection operand(Operand which, std::size_t width);

struct Result {
  std::string setup{};  ///< Statements before the expression.
  std::string expression{};
  ref::Scalar type{};
  std::size_t width = 0;
  std::function<ref::Bits(const Operands&, std::size_t lane)> lane{};
};

class Listing {
 public:
  explicit Listing(ref::Scalar type) : type_(type) {}

  [[nodiscard]] ref::Scalar type() const { return type_; }

  /// The kernel stores the result in a variable of its type, so that must be the expression's too.
  void add(Result result);
  void add(const Selection& selection, std::string setup = {});

  [[nodiscard]] Word slots() const;
  [[nodiscard]] KernelText text() const;
  void model(WorkItem& item) const;

 private:
  struct Entry {
    Result result;
    std::size_t offset;
    std::string description;
  };

  ref::Scalar type_;
  std::vector<Entry> entries_;
  std::size_t bytes_ = 0;
};

inline constexpr std::array<std::size_t, 5> vector_widths{2, 3, 4, 8, 16};

}  // namespace utest::language
