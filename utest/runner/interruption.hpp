// Ctrl-C and its kin end a run in good order: workers first, then the summary.
#pragma once

namespace utest::interruption {

void catch_signals();

bool requested();

/// If a signal was caught, ends the process with it, as a shell expects.
void pass_on();

}  // namespace utest::interruption
