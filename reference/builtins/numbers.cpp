#include "reference/builtins/numbers.hpp"

namespace ref {
namespace {

void round_to_bits(const Lanes<double>& values, std::size_t count, Scalar type, Lanes<Bits>& bits) {
  const auto convert = [&](auto bits_of) {
    fill_lanes(bits.data(), count,
               [&values, bits_of](std::size_t i) -> Bits { return bits_of(values[i]); });
  };
  if (type == f64) return convert([](double value) { return std::bit_cast<Bits>(value); });
  if (type == f32)
    return convert(
        [](double value) { return std::bit_cast<std::uint32_t>(static_cast<float>(value)); });
  convert([](double value) { return nearest_half(value); });
}

}  // namespace

CaseChange on_numbers(Scalar type, NumberChange change) {
  return [=](const CaseTable& cases) {
    std::array<Lanes<double>, 3> before;
    std::array<Lanes<double>, 3> after;
    for (std::size_t input = 0; input < before.size(); ++input) {
      decode(cases.column(std::min(input, cases.inputs - 1), type), cases.count, before[input]);
      std::copy_n(before[input].begin(), cases.count, after[input].begin());
    }
    change(after, cases.count, type);

    // A NaN that was left alone keeps its bits.
    for (std::size_t input = 0; input < cases.inputs; ++input) {
      Lanes<Bits> bits;
      Lanes<Bits> is_changed;
      round_to_bits(after[input], cases.count, type, bits);
      fill_lanes(is_changed.data(), cases.count, [&, input](std::size_t i) -> Bits {
        return std::bit_cast<Bits>(after[input][i]) != std::bit_cast<Bits>(before[input][i]);
      });
      cases.replace(input, is_changed, bits);
    }
  };
}

}  // namespace ref
