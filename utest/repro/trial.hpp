// Builds and runs a reproducer as its reader will.
#pragma once

#include <filesystem>
#include <functional>

namespace utest::repro {

enum class Trial { no_compiler, not_built, fails_as_recorded, fails_otherwise, does_not_fail };

/// `on_wait` is called many times a second, and may throw.
Trial try_out(const std::filesystem::path& source, double timeout_seconds,
              const std::function<void()>& on_wait);

}  // namespace utest::repro
