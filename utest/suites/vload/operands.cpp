#include "utest/suites/vload/operands.hpp"

#include <cmath>

namespace utest::vload {
namespace {

using Operands = std::vector<std::uint64_t>;

constexpr cl_half largest_half = 0x7BFF;

/// What a trip through floating-point arithmetic would change, and the ends of each class.
Operands special_magnitudes(const Element& element) {
  const int fraction_bits = element.size == 2 ? 10 : element.size == 4 ? 23 : 52;
  const std::uint64_t smallest_normal = std::uint64_t{1} << fraction_bits;
  const std::uint64_t sign = std::uint64_t{1} << (8 * element.size - 1);
  const std::uint64_t infinity = sign - smallest_normal;
  const std::uint64_t signalling_nan = infinity + 1;
  const std::uint64_t quiet_nan = infinity + smallest_normal / 2;
  return {0,
          1,
          smallest_normal - 1,
          smallest_normal,
          infinity - 1,
          infinity,
          signalling_nan,
          quiet_nan,
          sign - 1};
}

/// Values from the half `below` up to the next one, on which the rounding modes disagree. A double
/// just off a tie or off a half goes wrong if it is rounded to float first.
template <class Float>
Operands rounding_cases(cl_half below) {
  const Float low = cl_half_to_float(below);
  const Float high = below == largest_half ? 65536 : cl_half_to_float(below + 1);
  const Float tie = (low + high) / 2;
  Operands cases;
  for (const Float value : {low, std::nextafter(low, high), std::nextafter(tie, low), tie,
                            std::nextafter(tie, high), std::nextafter(high, low)}) {
    cases.push_back(Value::of(value).bits);
  }
  return cases;
}

template <class Float>
Operands rounding_magnitudes() {
  constexpr cl_half odd_and_even_halves[] = {
      0x0000, 0x0001,       0x0002,  // underflow, and the smallest subnormals
      0x03FF, 0x0400,                // where subnormals end
      0x3BFF, 0x3C00,       0x3C01,  // around 1, where a carry reaches the exponent
      0x7BFE, largest_half,          // overflow
  };
  Operands magnitudes;
  for (const cl_half below : odd_and_even_halves) {
    for (const std::uint64_t bits : rounding_cases<Float>(below))
      magnitudes.push_back(bits);
  }
  for (const Float out_of_range : {0x1p-26F, 1e-30F, 65536.0F, 1e5F, 1e30F})
    magnitudes.push_back(Value::of(out_of_range).bits);
  return magnitudes;
}

/// Random bits would nearly always overflow or underflow a half.
template <class Float>
std::uint64_t random_rounding_case(Random& random) {
  const auto below = static_cast<cl_half>(random.between(0, largest_half));
  const Operands cases = rounding_cases<Float>(below);
  if (random.next() % 2 == 0) return cases[random.next() % cases.size()];
  return cases.front() + random.next() % (cases.back() - cases.front());
}

}  // namespace

std::vector<std::uint64_t> operands_of(const Form& form, std::size_t at_least, Random& random) {
  const Element& element = form.is_store() ? form.in_lanes : form.in_memory;
  const bool rounds = form.is_store() && form.builtin.converts;
  const bool is_double = element.size == sizeof(double);
  const std::uint64_t sign = std::uint64_t{1} << (8 * element.size - 1);

  Operands magnitudes = {0, sign - 1};
  if (element.kind == ValueType::Kind::floating) magnitudes = special_magnitudes(element);
  if (rounds) {
    const Operands more = is_double ? rounding_magnitudes<double>() : rounding_magnitudes<float>();
    magnitudes.insert(magnitudes.end(), more.begin(), more.end());
  }
  Operands operands;
  for (const std::uint64_t magnitude : magnitudes)
    operands.insert(operands.end(), {magnitude, magnitude | sign});

  while (operands.size() < at_least) {
    std::uint64_t magnitude = random.next() & (sign - 1);
    if (rounds) {
      magnitude =
          is_double ? random_rounding_case<double>(random) : random_rounding_case<float>(random);
    }
    operands.push_back(magnitude | (random.next() & sign));
  }
  // std::shuffle differs between libraries.
  for (std::size_t i = operands.size() - 1; i > 0; --i)
    std::swap(operands[i], operands[random.next() % (i + 1)]);
  return operands;
}

}  // namespace utest::vload
