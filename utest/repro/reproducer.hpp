// Makes the files of a reproducer out of a recording.
#pragma once

#include <functional>

#include "utest/repro/program_text.hpp"

namespace utest::repro {

/// `folder` holds the recording of the run that gave `outcome`. The first file is repro.c.
/// `on_wait` is called while a candidate is tried, and may throw.
std::vector<Attachment> reproducer_of(const Background& background,
                                      const std::filesystem::path& folder, const Outcome& outcome,
                                      const std::function<void()>& on_wait);

}  // namespace utest::repro
