#pragma once

namespace utest {

/// The life of a worker: it loads one driver, and runs tests until it is told to exit.
int worker_main();

}  // namespace utest
