#include "reference/builtins/oracle.hpp"

#include "reference/builtins/vectorised.hpp"

namespace ref {

std::vector<std::vector<Bits>> flushed_variants(std::span<const Bits> inputs,
                                                std::span<const Scalar> types,
                                                const Arithmetic& arithmetic) {
  // Only geometric functions have more inputs, and the sign of a zero cannot change their verdict.
  const bool tries_both_signs = inputs.size() <= 3;
  std::vector<std::vector<Bits>> variants{{inputs.begin(), inputs.end()}};
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    const Scalar type = types[input];
    if (!arithmetic.of(type).flushes || !type.is_subnormal(inputs[input])) continue;
    const std::size_t so_far = variants.size();
    for (std::size_t variant = 0; variant < so_far; ++variant) {
      variants.emplace_back(std::vector(variants[variant]))[input] = 0;
      if (tries_both_signs)
        variants.emplace_back(std::vector(variants[variant]))[input] = type.sign_bit();
    }
  }
  variants.erase(variants.begin());
  return variants;
}

bool all_set(const Lanes<Bits>& flags, std::size_t count) {
  Bits all = 1;
  vectorised([&] {
    Bits so_far = 1;
    for (std::size_t i = 0; i < count; ++i)
      so_far &= flags[i];
    all = so_far;
  });
  return all != 0;
}

void list_doubtful(const Lanes<Bits>& is_right, std::size_t count, Screening& screening) {
  screening.doubtful.clear();
  if (all_set(is_right, count)) return;
  for (std::size_t i = 0; i < count; ++i) {
    if (is_right[i] == 0) screening.doubtful.push_back(i);
  }
}

}  // namespace ref
