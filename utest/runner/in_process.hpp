// --in-process: tests and driver in the process that a debugger started.
#pragma once

#include "utest/runner/discovery.hpp"
#include "utest/runner/journal.hpp"

namespace utest {

/// Loads the only driver here, so that a debugger sees its start too.
Discovery discover_in_process(const LoadRequest& request);

/// Loads the driver here, unless that is where it was discovered.
Device open_in_process(FoundDriver& driver, const ListedDevice& listed);

void run_in_process(FoundDriver& driver, const ListedDevice& listed, const Agenda& agenda,
                    const Options& options, Journal& journal);

}  // namespace utest
