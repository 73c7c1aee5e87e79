// Decides whether results are allowed. A case is one set of inputs; its inputs and outputs are the
// elements of the operands, in order.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "reference/builtins/column.hpp"

namespace ref {

/// What a device, under some build options, may do with one floating-point type.
struct FloatBehaviour {
  bool flushes = false;  ///< Subnormal operands and results may become zero.
  bool has_inf_nan = true;
  Rounding rounding = Rounding::nearest_even;
};

struct Arithmetic {
  bool embedded = false;
  std::array<FloatBehaviour, 3> by_size{};  ///< half, float, double
  bool saturates_nan_to_zero = true;        ///< Before OpenCL 3.1 that is only recommended.

  [[nodiscard]] FloatBehaviour& to_change(Scalar type) { return by_size.at(type.bits / 32); }
  [[nodiscard]] FloatBehaviour of(Scalar type) const {
    return type.is_float() ? by_size.at(type.bits / 32) : FloatBehaviour{};
  }
};

/// Kinds of wrong result. They are counted apart, so that a known bug does not hide another.
enum class Flaw { none, value, accuracy, edge_case, subnormal, zero_sign };

struct Error {
  double size = 0;
  double limit = 0;  ///< Infinite if the specification sets none.
  bool in_ulp = true;

  /// By which errors are ranked.
  [[nodiscard]] double share() const { return std::isinf(limit) ? size : size / limit; }
};

struct Judgement {
  Flaw flaw = Flaw::none;
  std::size_t output = 0;  ///< The first that is wrong, or else the one with the largest error.
  Bits expected = 0;       ///< The right result, or the nearest to the exact one.
  std::optional<Error> error{};
};

/// What a quick look at a block of results gave.
struct Screening {
  std::vector<std::size_t> doubtful;  ///< Every other case is right for certain.
  double worst_share = 0;             ///< An estimate. A screening only ever raises it.
  std::optional<std::size_t> worst;   ///< The case that raised it.
};

/// Each thread needs its own, and must have the default floating-point environment.
class Oracle {
 public:
  virtual ~Oracle() = default;

  /// Takes up to `block_size` cases, for any number of calls to `screen`.
  virtual void load(std::span<const Column> inputs, std::size_t count) = 0;
  /// Quick, and only ever accepts.
  virtual void screen(std::span<const Column> outputs, Screening& screening) = 0;

  /// Exact, and the same on every host.
  [[nodiscard]] virtual Judgement judge(std::span<const Bits> inputs,
                                        std::span<const Bits> outputs) const = 0;
};

/// The inputs with one or more of their subnormals replaced by a zero of either sign, in every way
/// that `arithmetic` allows.
std::vector<std::vector<Bits>> flushed_variants(std::span<const Bits> inputs,
                                                std::span<const Scalar> types,
                                                const Arithmetic& arithmetic);

/// Lists the places where `is_right` is 0.
void list_doubtful(const Lanes<Bits>& is_right, std::size_t count, Screening& screening);
bool all_set(const Lanes<Bits>& flags, std::size_t count);

}  // namespace ref
