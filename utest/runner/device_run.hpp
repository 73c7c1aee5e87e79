// The order in which one device gets its tests, and the reruns of those that fail.
#pragma once

#include "utest/runner/discovery.hpp"
#include "utest/runner/journal.hpp"

namespace utest {

/// A lost device is a problem in the journal. Throws Cancelled after Ctrl-C.
void run_on_device(FoundDriver& driver, const ListedDevice& device, const Agenda& agenda,
                   const Options& options, Journal& journal);

}  // namespace utest
