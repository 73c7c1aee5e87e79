// What the command line of utest_run asks for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "utest/harness/test_settings.hpp"
#include "utest/runner/selection.hpp"

namespace utest {

/// The tests that get a reproducer in --out.
enum class Reproducers { of_news, all, none };

struct Options {
  std::vector<std::string> argv;
  bool list = false;
  bool list_devices = false;
  bool verbose = false;

  Selection selection;
  std::vector<std::string> piglit_paths;
  std::vector<std::string> devices;
  std::vector<std::string> icds;
  std::vector<std::string> required_features;
  TestSettings settings;

  int jobs = 0;                 ///< 0 for as many as fit the machine.
  double duration_seconds = 0;  ///< Of a fuzzing campaign; 0 for the fixed seeds alone.
  bool in_process = false;
  std::size_t max_failures = 0;  ///< 0 for no limit.
  bool keep_cache = false;

  std::string out;
  Reproducers reproducers = Reproducers::of_news;
  bool resume = false;
  std::string baseline;
  bool update_baseline = false;
  bool allow_fixes = false;
};

/// Returns nothing if it has printed the help or the version. Throws SetupError.
std::optional<Options> parse_options(int argc, const char* const* argv);

/// The command that runs one test again, as this run did. `subcase` may be empty.
std::string rerun_command(const Options& options, const std::string& test,
                          const std::string& subcase, const std::string& device);

}  // namespace utest
