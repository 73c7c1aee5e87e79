// Loops compiled for several instruction sets, of which the host's best is chosen at run time.
#pragma once

#include <cstddef>

namespace ref {

enum class InstructionSet { baseline, avx2, avx512 };

InstructionSet best_instruction_set();
/// Starts as the best. Only self-tests lower it.
extern InstructionSet instruction_set;

/// While it lives, results below the normal doubles may become zero. Intel's processors take some
/// 150 cycles for each vector that underflows, as the powers in a polynomial often do.
class QuickUnderflow {
 public:
  explicit QuickUnderflow(bool is_wanted);
  QuickUnderflow(const QuickUnderflow&) = delete;
  QuickUnderflow& operator=(const QuickUnderflow&) = delete;
  ~QuickUnderflow();

 private:
  [[maybe_unused]] bool is_wanted_;
};

#if defined(__x86_64__)
template <class Work>
[[gnu::target("avx2,fma,bmi2"), gnu::flatten]] void with_avx2(const Work& work) {
  work();
}

template <class Work>
[[gnu::target("avx512f,avx512dq,avx512bw,avx512vl,fma,bmi2"), gnu::flatten]] void with_avx512(
    const Work& work) {
  work();
}
#endif

/// Calls `work`, inlined whole.
template <class Work>
void vectorised(const Work& work) {
#if defined(__x86_64__)
  if (instruction_set == InstructionSet::avx512) return with_avx512(work);
  if (instruction_set == InstructionSet::avx2) return with_avx2(work);
#endif
  work();
}

/// Calls `work` for each lane, on which no other lane may depend. The function is copied, so that
/// the compiler knows what it captured by value to be constant.
template <class Function>
void for_lanes(std::size_t count, const Function& work) {
  vectorised([&] {
    const Function own_copy = work;
    const std::size_t end = count;
#if !defined(__clang__)
#pragma GCC ivdep
#endif
    for (std::size_t i = 0; i < end; ++i)
      own_copy(i);
  });
}

template <class T, class Function>
void fill_lanes(T* out, std::size_t count, const Function& value_at) {
  for_lanes(count, [out, value_at](std::size_t i) { out[i] = value_at(i); });
}

}  // namespace ref
