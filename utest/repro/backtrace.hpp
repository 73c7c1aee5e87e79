#pragma once

#include <filesystem>

namespace utest::repro {

/// The process still dies of the signal.
void write_backtrace_on_crash(const std::filesystem::path& file);

}  // namespace utest::repro
