#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace utest {

/// How much data a test tries. Every level runs the same tests.
enum class Level { minimal, quick, full, exhaustive };

inline constexpr std::array<std::string_view, 4> level_names{"minimal", "quick", "full",
                                                             "exhaustive"};

constexpr std::string_view name_of(Level level) {
  return level_names.at(static_cast<std::size_t>(level));
}

}  // namespace utest
