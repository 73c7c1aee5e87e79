#include "reference/builtins/sleef.hpp"

#include <sleef.h>

#include "reference/builtins/vectorised.hpp"

namespace ref::sleef {
namespace {

template <class Function, class... Blocks>
Block one_by_one(Function* function, std::size_t count, const Blocks&... inputs) {
  Block out{};
  for (std::size_t i = 0; i < count; ++i)
    out[i] = function(inputs[i]...);
  return out;
}

}  // namespace

#if defined(__x86_64__)

using Four = double __attribute__((vector_size(32)));
using Eight = double __attribute__((vector_size(64)));

// A block is a whole number of vectors, so these may run past `count`.
#define DEFINE_LOOP(loop, Vector, features)                                          \
  template <class Function, class... Blocks>                                         \
  [[gnu::target(features)]] static Block loop(Function* function, std::size_t count, \
                                              const Blocks&... inputs) {             \
    using Unaligned [[gnu::aligned(8), gnu::may_alias]] = Vector;                    \
    Block out;                                                                       \
    for (std::size_t i = 0; i < count; i += sizeof(Vector) / sizeof(double)) {       \
      *reinterpret_cast<Unaligned*>(&out[i]) =                                       \
          function(*reinterpret_cast<const Unaligned*>(&inputs[i])...);              \
    }                                                                                \
    return out;                                                                      \
  }
DEFINE_LOOP(by_fours, Four, "avx2")
DEFINE_LOOP(by_eights, Eight, "avx512f")

// sleef.h declares these only if the whole file is compiled for their instruction set.
#define DECLARE_UNARY(name, accuracy)                      \
  extern "C" Four Sleef_##name##d4_##accuracy##avx2(Four); \
  extern "C" Eight Sleef_##name##d8_##accuracy##avx512f(Eight);
#define DECLARE_BINARY(name, accuracy)                           \
  extern "C" Four Sleef_##name##d4_##accuracy##avx2(Four, Four); \
  extern "C" Eight Sleef_##name##d8_##accuracy##avx512f(Eight, Eight);
REF_SLEEF_FUNCTIONS(DECLARE_UNARY, DECLARE_BINARY)
REF_ROUGH_SLEEF_FUNCTIONS(DECLARE_UNARY)

#define BEST_LOOP(name, accuracy, ...)                                \
  (instruction_set == InstructionSet::avx512                          \
       ? by_eights(Sleef_##name##d8_##accuracy##avx512f, __VA_ARGS__) \
   : instruction_set == InstructionSet::avx2                          \
       ? by_fours(Sleef_##name##d4_##accuracy##avx2, __VA_ARGS__)     \
       : one_by_one(Sleef_##name##_##accuracy, __VA_ARGS__))
#else
#define BEST_LOOP(name, accuracy, ...) one_by_one(Sleef_##name##_##accuracy, __VA_ARGS__)
#endif

#define DEFINE_UNARY(name, accuracy)              \
  Block name(const Block& x, std::size_t count) { \
    return BEST_LOOP(name, accuracy, count, x);   \
  }
#define DEFINE_BINARY(name, accuracy)                             \
  Block name(const Block& x, const Block& y, std::size_t count) { \
    return BEST_LOOP(name, accuracy, count, x, y);                \
  }
REF_SLEEF_FUNCTIONS(DEFINE_UNARY, DEFINE_BINARY)

namespace rough {
REF_ROUGH_SLEEF_FUNCTIONS(DEFINE_UNARY)
}

}  // namespace ref::sleef
