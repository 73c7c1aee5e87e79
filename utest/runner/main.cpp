#include <iostream>

#include "utest/piglit/piglit.hpp"
#include "utest/report/printable.hpp"
#include "utest/runner/interruption.hpp"
#include "utest/runner/supervisor.hpp"
#include "utest/runner/worker.hpp"
#include "utest/runner/worker_main.hpp"

namespace {

int run(int argc, char** argv) {
  if (argc == 2 && argv[1] == utest::worker_argument) return utest::worker_main();
  const std::optional<utest::Options> options = utest::parse_options(argc, argv);
  if (!options) return utest::exit_success;
  utest::piglit::register_tests(options->piglit_paths);
  const utest::ExitStatus status = options->list_devices ? utest::list_devices(*options)
                                   : options->list       ? utest::list_tests(*options)
                                                         : utest::run_tests(*options);
  if (!std::cout.flush() && !utest::interruption::requested()) {
    throw std::runtime_error("cannot write to standard output");
  }
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  int status = utest::exit_cannot_run;
  try {
    status = run(argc, argv);
  } catch (const utest::Cancelled&) {
    // Interrupted before the first test, so there is nothing to report.
  } catch (const std::exception& error) {
    std::cerr << "utest_run: " << utest::printable(error.what()) << '\n';
  }
  utest::interruption::pass_on();
  return status;
}
