#include "reference/builtins/vectorised.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace ref {

InstructionSet best_instruction_set() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi2")) {
    return InstructionSet::baseline;
  }
  const bool has_avx512 = __builtin_cpu_supports("avx512dq") &&
                          __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  return has_avx512 ? InstructionSet::avx512 : InstructionSet::avx2;
#else
  return InstructionSet::baseline;
#endif
}

InstructionSet instruction_set = best_instruction_set();

QuickUnderflow::QuickUnderflow(bool is_wanted) : is_wanted_(is_wanted) {
#if defined(__x86_64__)
  if (is_wanted_) _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
}

QuickUnderflow::~QuickUnderflow() {
#if defined(__x86_64__)
  if (is_wanted_) _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
#endif
}

}  // namespace ref
