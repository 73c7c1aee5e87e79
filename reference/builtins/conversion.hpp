// The right answers for one conversion, and the inputs on which conversions go wrong.
#pragma once

#include "reference/builtins/builtin.hpp"

namespace ref {

struct RoundingSuffix {
  std::string_view name;  ///< As a part of a test's name.
  std::string_view suffix;
  std::optional<Rounding> rounding;
};

inline constexpr std::array<RoundingSuffix, 5> rounding_suffixes{{
    {"default", "", std::nullopt},
    {"rte", "_rte", Rounding::nearest_even},
    {"rtz", "_rtz", Rounding::toward_zero},
    {"rtp", "_rtp", Rounding::upward},
    {"rtn", "_rtn", Rounding::downward},
}};

struct Conversion {
  Scalar from;
  Scalar to;
  std::optional<Rounding> rounding{};  ///< If not the default for `to`.
  bool saturates = false;
  /// `from` or `to` is half in memory, which has subnormals whatever the device's arithmetic does.
  bool is_storage = false;
};

/// An operation of one argument and one result that does this conversion.
Operation operation_of(const Conversion& conversion, std::string expression);

}  // namespace ref
