// Choices that are the same on every host: the standard fixes the engine's output, and none of its
// distributions is used. C++ leaves the order of a call's arguments open, so at most one of them
// may throw the dice; the elements of a braced list are evaluated in order.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

namespace ref::fuzz {

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  int below(std::size_t limit) { return static_cast<int>(engine_() % limit); }
  int between(int low, int high) { return low + below(high - low + 1); }
  bool percent(int chance) { return below(100) < chance; }

  template <class List>
  auto pick(const List& list) {
    return list[below(std::size(list))];
  }
  template <class T>
  T one_of(std::initializer_list<T> list) {
    return list.begin()[below(list.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace ref::fuzz
