#include "utest/random.hpp"

namespace utest {

Random::Random(std::uint64_t seed, std::string_view purpose) {
  std::vector<std::uint32_t> words{static_cast<std::uint32_t>(seed),
                                   static_cast<std::uint32_t>(seed >> 32)};
  for (const unsigned char c : purpose)
    words.push_back(c);
  std::seed_seq sequence(words.begin(), words.end());
  engine_.seed(sequence);
}

std::int64_t Random::between(std::int64_t low, std::int64_t high) {
  const auto first = static_cast<std::uint64_t>(low);
  const std::uint64_t count = static_cast<std::uint64_t>(high) - first + 1;
  const bool whole_range = count == 0;
  return static_cast<std::int64_t>(first + (whole_range ? next() : next() % count));
}

std::vector<std::uint8_t> Random::bytes(std::size_t count) {
  const auto words = integers<std::uint64_t>((count + 7) / 8);
  const auto* first = reinterpret_cast<const std::uint8_t*>(words.data());
  return {first, first + count};
}

std::vector<float> Random::floats(std::size_t count, float low, float high) {
  std::vector<float> values(count);
  for (float& value : values) {
    const double fraction = static_cast<double>(next() >> 11) * 0x1p-53;
    value = static_cast<float>(low + fraction * (static_cast<double>(high) - low));
  }
  return values;
}

}  // namespace utest
