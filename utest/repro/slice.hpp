// Chooses the steps of a recording that a reproducer repeats.
#pragma once

#include "utest/repro/trace.hpp"

namespace utest::repro {

using Steps = std::vector<const Step*>;

/// A call that ended another thread's wait comes before that wait, since a replay has one thread.
std::size_t position_in_one_thread(const Step* step);

/// The steps before the check, but for the queries that it does not need.
Steps steps_before(const Trace& trace, const Check& check);

/// Only those that the check seems to depend on. A fault may well depend on more.
Steps steps_needed_by(const Trace& trace, const Check& check);

}  // namespace utest::repro
