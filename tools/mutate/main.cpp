#include <algorithm>
#include <iostream>

#include "tools/layer/kernel_change.hpp"
#include "tools/mutate/score.hpp"
#include "utest/harness/output_file.hpp"
#include "utest/harness/parallel.hpp"
#include "utest/report/printable.hpp"
#include "utest/runner/command_line.hpp"
#include "utest/runner/interruption.hpp"
#include "utest/runner/pattern.hpp"

namespace {

using namespace utest;
using namespace utest::mutate;
namespace fs = std::filesystem;

constexpr const char* examples = R"(Examples:
  utest_mutate --out mutation                       every fault; the survey there is used again
  utest_mutate --out mutation spec.image            the faults with this part in their names
  utest_mutate --out mutation --sample 25 --seed 7
  utest_mutate --out mutation --icd a.so --icd b.so     b judges what a cannot

Exit status: 0 the score is reached; 1 it is not, or a fault is invalid; 2 could not run as asked;
77 no fault could be judged.)";

struct Options {
  Names patterns;
  bool list = false;
  std::size_t sample = SIZE_MAX;
  std::uint64_t seed = 1;
  Names icds;
  Names devices;
  Names test_patterns;
  Names refresh_patterns;
  std::string runner;
  std::string out;
  double least_percent = 100;
  Plan plan;
};

void add_options(CLI::App& app, Options& options) {
  Plan& plan = options.plan;
  app.add_option("PATTERN", options.patterns, "A set, whole parts of a fault's name, or a glob")
      ->type_name("");
  app.add_flag("-l,--list", options.list, "Print the faults; needs no driver");
  add_path(app, "--out", options.out, "DIR", "Keep the survey and the report there");
  add_number<std::size_t>(app, "--sample", options.sample, 1, INT_MAX,
                          "Only so many of the faults");
  add_number<std::uint64_t>(app, "--seed", options.seed, 0, UINT64_MAX,
                            "Of the sample (default: 1)");
  add_number<double>(app, "--min-score", options.least_percent, 0, 100,
                     "The score that the chosen faults must reach (default: 100)")
      ->type_name("PERCENT");
  add_list(app, "--icd", options.icds, "LIBRARY", "As in utest_run; devices judge in turn");
  add_list(app, "--device", options.devices, "SELECTOR", "As in utest_run (default: every device)");
  add_path(app, "--baseline", plan.setup.baseline, "FILE|DIR", "As in utest_run, for the survey");
  add_path(app, "--runner", options.runner, "FILE", "Your own build of utest_run")
      ->check(CLI::ExistingFile.description(""));
  add_list(app, "--tests", options.test_patterns, "PATTERN", "Only these tests may catch a fault");
  add_list(app, "--refresh", options.refresh_patterns, "PATTERN", "Survey these tests again");
  add_list(app, "--adopt", plan.runs_to_adopt, "DIR",
           "Add a traced run of utest_run to the survey");
  add_number<std::size_t>(app, "-j,--jobs", plan.setup.jobs, 1, 256,
                          "Faults at a time (default: one for each core)");
  add_number<double>(app, "--budget", plan.budget_seconds, 0, 1'000'000,
                     "Of tests for one fault, after which it has survived (default: 20)")
      ->type_name("SECONDS");
  add_number<double>(app, "--timeout", plan.setup.timeout_seconds, 1, 1'000'000,
                     "Of a test with a fault (default: 20)")
      ->type_name("SECONDS");
  app.footer(examples);
}

bool matches(const ScoredFault& fault, const std::string& pattern) {
  if (is_glob(pattern)) return matches_glob(pattern, fault.full_name());
  return fmt::format(".{}.", fault.full_name()).find(fmt::format(".{}.", pattern)) !=
         std::string::npos;
}

void check_faults() {
  Keys names;
  for (const ScoredFault& fault : layer::scored_faults()) {
    try {
      if (!names.insert(fault.full_name()).second) throw SetupError("two faults have this name");
      if (!fault.change.is_of_call()) const layer::KernelChange parsed(fault.change);
    } catch (const std::exception& error) {
      throw SetupError(fmt::format("{}: {}", fault.full_name(), error.what()));
    }
  }
}

std::vector<Case> select_faults(const Options& options) {
  // A fault's place in the draw depends on no other fault.
  std::map<std::string, const ScoredFault*> drawn;
  for (const std::string& pattern : options.patterns.empty() ? Names{"*"} : options.patterns) {
    bool is_used = false;
    for (const ScoredFault& fault : layer::scored_faults()) {
      if (!matches(fault, pattern)) continue;
      is_used = true;
      drawn[layer::digest_text(fmt::format("{} {}", options.seed, fault.full_name()))] = &fault;
    }
    if (!is_used)
      throw SetupError(fmt::format("no fault matches '{}'. --list prints them", pattern));
  }
  std::vector<Case> cases;
  for (const auto& [place, fault] : drawn) {
    if (cases.size() < options.sample) cases.push_back({fault});
  }
  std::ranges::sort(cases, {}, [](const Case& item) { return item.fault->full_name(); });
  return cases;
}

/// Beside this program in a build, and among the libraries in an installation.
fs::path find_layer(const fs::path& own_folder) {
  for (const fs::path& folder : {own_folder, own_folder / UTEST_LAYER_FOLDER}) {
    if (fs::exists(folder / "libfault_layer.so")) return folder / "libfault_layer.so";
  }
  throw SetupError(fmt::format("libfault_layer.so is missing from {}",
                               (own_folder / UTEST_LAYER_FOLDER).lexically_normal().string()));
}

Names device_options(const Options& options) {
  Names words;
  for (const std::string& library : options.icds)
    words.insert(words.end(), {"--icd", library});
  for (const std::string& selector : options.devices)
    words.insert(words.end(), {"--device", selector});
  return words;
}

ExitStatus run(int argc, char** argv) {
  Options options;
  Plan& plan = options.plan;
  plan.setup.jobs = usable_cores();
  CLI::App app("Plants faults in an OpenCL driver, and lists those that the suite misses.",
               "utest_mutate");
  add_options(app, options);
  if (!parse_command_line(app, argc, argv)) return exit_success;

  check_faults();
  std::vector<Case> cases = select_faults(options);
  if (options.list) {
    for (const Case& item : cases)
      std::cout << description_of(*item.fault);
    return exit_success;
  }
  if (options.out.empty()) throw SetupError("give --out a folder, where the survey is kept");

  interruption::catch_signals();
  const fs::path own_folder = fs::read_symlink("/proc/self/exe").parent_path();
  plan.out = options.out;
  plan.setup.runner = options.runner.empty() ? own_folder / "utest_run" : fs::path(options.runner);
  plan.setup.layer = find_layer(own_folder);
  plan.tests = list_tests(plan.setup, options.test_patterns);
  if (!options.refresh_patterns.empty())
    plan.tests_to_refresh = list_tests(plan.setup, options.refresh_patterns);
  judge(cases, find_devices(plan.setup, device_options(options)), plan);

  const std::string report = report_of(cases);
  std::cout << report;
  write_file(plan.out / "report.txt", report);
  write_file(plan.out / "faults.tsv", table_of(cases));
  return status_of(cases, options.least_percent);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const ExitStatus status = run(argc, argv);
    if (!std::cout.flush()) throw SetupError("cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    std::cerr << "utest_mutate: " << printable(error.what()) << '\n';
    interruption::pass_on();
    return exit_cannot_run;
  }
}
