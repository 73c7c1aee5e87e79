#include <algorithm>

#include "reference/builtins/cases.hpp"
#include "reference/builtins/samples.hpp"
#include "reference/builtins/vectorised.hpp"

namespace ref {
namespace {

/// The most whole runs that a block holds.
constexpr std::size_t step = block_size / cases_per_run * cases_per_run;

std::uint64_t in_whole_runs(std::uint64_t count) {
  return (count + cases_per_run - 1) / cases_per_run * cases_per_run;
}

/// One to one on numbers of `bits` bits, since each step can be undone. Built-ins often choose one
/// path for all lanes, which inputs in order would never catch.
std::uint32_t scrambled(std::uint32_t index, int bits) {
  const std::uint32_t mask = ~std::uint32_t{0} >> (32 - bits);
  index = index * 0x9E37'79B1 & mask;
  index ^= index >> bits / 2;
  return index * 0x85EB'CA6B & mask;
}

}  // namespace

Sweep::Sweep(const Operation& operation, std::uint64_t seed, int exhaustive_bits,
             std::uint64_t samples)
    : operation_(operation),
      types_(operation.input_types()),
      is_uniform_(uniform_inputs(operation)),
      seed_(seed) {
  int uniform_bits = 0;
  for (std::size_t input = 0; input < types_.size(); ++input) {
    (is_uniform_[input] ? uniform_bits : varying_bits_) += types_[input].bits;
  }
  // A scalar that is only repeated costs a whole run for each value.
  const int cost_bits = uniform_bits + std::max(varying_bits_, 6);
  is_exhaustive_ = cost_bits <= exhaustive_bits;
  period_ = is_exhaustive_ ? in_whole_runs(std::uint64_t{1} << varying_bits_) : 0;
  size_ = is_exhaustive_ ? period_ << uniform_bits : in_whole_runs(samples);
}

void Sweep::write(std::uint64_t first, std::size_t count, std::span<const Column> inputs) const {
  std::vector<Lanes<Bits>> values(inputs.size());
  for (std::size_t done = 0; done < count; done += step) {
    const std::size_t part = std::min(step, count - done);
    if (is_exhaustive_) {
      enumerate(first + done, part, values);
    } else {
      draw(first + done, part, values);
    }
    adjust(part, (first + done) / step % 16 == 0, values);
    for (std::size_t input = 0; input < inputs.size(); ++input)
      encode(values[input], part, inputs[input].from(done));
  }
}

void Sweep::enumerate(std::uint64_t first, std::size_t count,
                      std::vector<Lanes<Bits>>& inputs) const {
  int varying_shift = 0;
  int uniform_shift = 0;
  for (std::size_t input = 0; input < types_.size(); ++input) {
    const Bits mask = types_[input].mask();
    if (is_uniform_[input]) {
      for (std::size_t run = 0; run < count; run += cases_per_run) {
        std::fill_n(&inputs[input][run], cases_per_run,
                    (first + run) / period_ >> uniform_shift & mask);
      }
    } else {
      // Any 2^bits indices in a row give every value, so a period may start anywhere.
      const auto start = static_cast<std::uint32_t>(first + seed_);
      fill_lanes(inputs[input].data(), count, [=, bits = varying_bits_](std::size_t i) -> Bits {
        return scrambled(start + static_cast<std::uint32_t>(i), bits) >> varying_shift & mask;
      });
    }
    (is_uniform_[input] ? uniform_shift : varying_shift) += types_[input].bits;
  }
}

void Sweep::draw(std::uint64_t first, std::size_t count, std::vector<Lanes<Bits>>& inputs) const {
  for (std::size_t input = 0; input < types_.size(); ++input) {
    const Scalar type = types_[input];
    const std::uint64_t seed = random_at(seed_, input);
    Bits* values = inputs[input].data();
    if (type == f64) {
      fill_lanes(values, count,
                 [=](std::size_t i) { return sample(f64, random_at(seed, first + i)); });
    } else if (type.is_float()) {
      // It leaves bits over for the choice, and each product of 64 bits is slow.
      fill_lanes(values, count, [=](std::size_t i) {
        const std::uint64_t random = random_at(seed, first + i);
        return float_sample(type, random, random >> 56);
      });
    } else {
      fill_lanes(values, count,
                 [=](std::size_t i) { return integer_sample(type, random_at(seed, first + i)); });
    }
    for (std::size_t run = 0; is_uniform_[input] && run < count; run += cases_per_run) {
      std::fill_n(values + run + 1, cases_per_run - 1, values[run]);
    }
  }
}

void Sweep::adjust(std::size_t count, bool may_sharpen, std::vector<Lanes<Bits>>& inputs) const {
  const bool sharpens =
      may_sharpen && operation_.sharpen && !is_exhaustive_ && !operation_.has_uniform_argument();
  const auto cases = [&](std::size_t start, std::size_t length) {
    return CaseTable{&inputs[0][start], length, inputs.size(), 1, block_size};
  };
  if (sharpens) operation_.sharpen(cases(0, cases_per_run));
  const std::size_t length = operation_.has_uniform_argument() ? cases_per_run : count;
  for (std::size_t start = 0; start < count; start += length)
    settle_run(operation_, is_uniform_, cases(start, length));
}

}  // namespace ref
