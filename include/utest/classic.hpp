// What the macros of utest_helper.hpp expand to. Tests do not use these names themselves.
#pragma once

#include <optional>
#include <span>
#include <type_traits>

#include "utest/test.hpp"

namespace utest::classic {

/// Remembers the operands of an assertion's first comparison, so that a failure shows them.
struct Witness {
  std::optional<Value> left;
  std::optional<Value> right;
};

// The comparisons mean what they would in the test's own text, mixed signs included.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-compare"

/// Stands for a number on the left of an assertion. With any other operator it is that number.
template <Number T>
struct Operand {
  T value;
  Witness& witness;

  operator T() const { return value; }
  bool operator==(Number auto other) const { return seen(value == other, other); }
  bool operator!=(Number auto other) const { return seen(value != other, other); }
  bool operator<(Number auto other) const { return seen(value < other, other); }
  bool operator<=(Number auto other) const { return seen(value <= other, other); }
  bool operator>(Number auto other) const { return seen(value > other, other); }
  bool operator>=(Number auto other) const { return seen(value >= other, other); }

  [[nodiscard]] bool seen(bool holds, Number auto other) const {
    if (!holds) witness = {Value::of(value), Value::of(other)};
    return holds;
  }
};

#pragma GCC diagnostic pop

// `<<` binds tighter than a comparison and looser than arithmetic, so it takes the left operand.
template <Number T>
Operand<T> operator<<(Witness& witness, T value) {
  return {value, witness};
}
template <class T>
requires(!Number<std::remove_cvref_t<T>>) T && operator<<(Witness& /*witness*/, T&& value) {
  return std::forward<T>(value);
}

void assert_true(bool condition, std::string_view text, const Witness& witness,
                 Location where = Location::here());
void assert_call(cl_int status, const char* call, Location where = Location::here());
[[noreturn]] void fail_call(cl_int status, const char* call, Location where = Location::here());
void assert_image(const int* pixels, int width, int height, const char* bmp_file,
                  Location where = Location::here());
void assert_numbers(Numbers actual, Numbers expected, const Subject& subject, Location where);

template <class Container>
void assert_matches(const void* actual, const Container& expected, const Subject& subject,
                    Location where = Location::here()) {
  const auto* first = static_cast<const ElementOf<const Container>*>(actual);
  assert_numbers(std::span(first, std::size(expected)), expected, subject, where);
}

void map_buffer(int index, Location where = Location::here());
void map_image(int index, Location where = Location::here());
void unmap(int index, Location where = Location::here());
cl_int enqueue_kernel(cl_uint dimensions);

struct RegisterFunction {
  RegisterFunction(void (*function)(), std::string_view function_name, TestInfo info,
                   bool keep_program = false, Location where = Location::here());
};

struct RegisterBenchmark {
  RegisterBenchmark(double (*function)(), std::string_view function_name, std::string unit,
                    bool keep_program = false, Location where = Location::here());
};

}  // namespace utest::classic
