#include "utest/runner/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "utest/report/printable.hpp"
#include "utest/runner/command_line.hpp"

namespace utest {
namespace {

constexpr const char* examples = R"(Examples:
  utest_run                                 every test, on every device
  utest_run compiler_skip_check             the tests with this part in their names
  utest_run 'workload.*.error.*' --device gpu
  utest_run math.pow.float --input 2,0.5    one built-in, on your own operands
  utest_run --icd ./libdriver.so smoke      a driver that is not installed
  utest_run --baseline baselines --out results
  gdb --args utest_run --in-process smoke.launch

Exit status: 0 all as expected; 1 a test failed, or the baseline has news;
2 could not run as asked; 77 every test was skipped.)";

Shard parse_shard(const std::string& text) {
  const std::vector<std::string> parts = split(text, "/");
  const auto index = parts.size() == 2 ? parse_number<int>(parts[0]) : std::nullopt;
  const auto count = parts.size() == 2 ? parse_number<int>(parts[1]) : std::nullopt;
  if (!index || !count || *index < 1 || *index > *count) {
    throw CLI::ValidationError("--shard", "give I/N with I from 1 to N, such as 2/4, not " + text);
  }
  return {*index, *count};
}

double parse_duration(const std::string& text) {
  constexpr std::array<std::pair<char, double>, 4> units{
      {{'s', 1}, {'m', 60}, {'h', 60 * 60}, {'d', 24 * 60 * 60}}};
  for (const auto& [unit, seconds] : units) {
    if (!text.ends_with(unit)) continue;
    const auto count = parse_number<double>(text.substr(0, text.size() - 1));
    if (count && *count > 0 && *count <= 1'000'000) return *count * seconds;
  }
  throw CLI::ValidationError("--duration", "give a time such as 90s, 30m, 8h or 2d, not " + text);
}

Level parse_level(const std::string& text) {
  const auto* found = std::ranges::find(level_names, lower_case(text));
  if (found == level_names.end()) {
    throw CLI::ValidationError(
        "--level", fmt::format("give one of {}, not {}", fmt::join(level_names, ", "), text));
  }
  return static_cast<Level>(found - level_names.begin());
}

Reproducers parse_reproducers(const std::string& text) {
  if (text == "new") return Reproducers::of_news;
  if (text == "all") return Reproducers::all;
  if (text == "none") return Reproducers::none;
  throw CLI::ValidationError("--repro", fmt::format("give new, all or none, not {}", text));
}

/// A failure prints nested labels with spaces between them, and may be pasted as it is.
std::vector<std::string> parse_subcases(const std::vector<std::string>& given) {
  std::vector<std::string> labels = split(fmt::format("{}", fmt::join(given, " ")), " ");
  const auto lacks_key = [](const std::string& label) {
    return label.find('=') == std::string::npos;
  };
  if (labels.empty() || std::ranges::any_of(labels, lacks_key)) {
    throw SetupError("--subcase: give KEY=VALUE, such as width=3");
  }
  return labels;
}

void add_choosing(CLI::App& app, Options& options) {
  app.option_defaults()->group("Choosing");
  Selection& selection = options.selection;
  app.add_flag("-l,--list", options.list, "Print the tests' names; needs no driver");
  app.add_flag("--list-devices", options.list_devices, "Print the devices; with -v, features too");
  add_list(app, "--device", options.devices, "SELECTOR",
           "An index, cpu, gpu, accelerator, or part of a name (default: every device)");
  add_list(app, "--icd", options.icds, "LIBRARY", "Test this driver, installed or not");
  add_list(app, "--require", options.required_features, "FEATURE,...",
           "Extensions and features whose absence is an error")
      ->delimiter(',');
  add_list(app, "--exclude", selection.excludes, "PATTERN", "Leave these tests out");
  add_list(app, "--subcase", options.settings.subcases, "LABEL", "Run only this part of a test");
  add_list(app, "--input", options.settings.inputs, "A,B,...",
           "Run a built-in on these operands, and print its results");
  app.add_option_function<std::string>(
         "--level", [&](const std::string& text) { options.settings.level = parse_level(text); },
         "minimal, quick (default), full or exhaustive")
      ->type_name("LEVEL");
  add_number<std::uint64_t>(app, "--seed", options.settings.seed, 0, UINT64_MAX,
                            "Of the tests' data (default: 1)");
  add_list(app, "--piglit", options.piglit_paths, "PATH",
           "Run piglit's .cl and .program_test files instead");
  app.add_flag("--bench", selection.benchmarks, "Time the selected workloads instead");
  const auto issues = [&](KnownIssues choice) {
    return [&, choice] { selection.issues = choice; };
  };
  app.add_flag_callback("-a", issues(KnownIssues::included), "With tests marked WITH_ISSUE");
  app.add_flag_callback("-n", issues(KnownIssues::excluded), "Without them, even if named");
  app.add_flag_callback("-i", issues(KnownIssues::only), "Only those");
}

void add_debugging(CLI::App& app, Options& options) {
  app.option_defaults()->group("Debugging");
  app.add_flag("--in-process", options.in_process,
               "For gdb, valgrind and rr: one device; no worker, timeout or rerun");
  add_number(app, "--repeat", options.settings.repeat, 1, INT_MAX,
             "Run each test up to N times, until it fails");
  add_number<std::size_t>(app, "--max-failures", options.max_failures, 0, INT_MAX,
                          "Stop after N unexpected failures");
  app.add_flag("--keep-cache", options.keep_cache, "Let drivers use their own kernel caches");
  add_number<double>(app, "--timeout", options.settings.timeout_seconds, 0, 1'000'000,
                     "Without progress (default: 60; 0 for none)")
      ->type_name("SECONDS");
}

void add_nightly(CLI::App& app, Options& options) {
  app.option_defaults()->group("Nightly");
  CLI::Option* out = add_path(app, "--out", options.out, "DIR",
                              "Write results.jsonl, junit.xml, report.html and repro/ there");
  app.add_option_function<std::string>(
         "--repro", [&](const std::string& text) { options.reproducers = parse_reproducers(text); },
         "Reproducers for: new (the first 20 new failures; default), all tests, or none")
      ->type_name("WHICH")
      ->needs(out)
      ->excludes("--in-process");
  app.add_flag("--resume", options.resume, "Finish the run that --out holds")
      ->needs(out)
      ->excludes("--input");
  CLI::Option* baseline = add_path(app, "--baseline", options.baseline, "FILE|DIR",
                                   "Known failures: only a change from them fails the run");
  app.add_flag("--update-baseline", options.update_baseline, "Write this run's results into it")
      ->needs(baseline)
      ->excludes("--subcase")
      ->excludes("--input");
  app.add_flag("--allow-fixes", options.allow_fixes, "A known failure that passes is no news")
      ->needs(baseline);
  app.add_option_function<std::string>(
         "--shard", [&](const std::string& text) { options.selection.shard = parse_shard(text); },
         "Run the I-th of N disjoint parts of the selection")
      ->type_name("I/N");
}

void add_fuzzing(CLI::App& app, Options& options) {
  app.option_defaults()->group("Fuzzing");
  app.add_option_function<std::string>(
         "--duration",
         [&](const std::string& text) { options.duration_seconds = parse_duration(text); },
         "Run the fuzz group on new seeds for this long, such as 8h")
      ->type_name("TIME")
      ->excludes("--subcase", "--in-process", "--resume", "--update-baseline");
}

void add_offline(CLI::App& app, Options& options) {
  app.option_defaults()->group("Devices without a compiler");
  add_path(app, "--export-programs", options.settings.export_programs, "DIR",
           "Write the source and options of each program there");
  add_path(app, "--programs", options.settings.programs, "DIR",
           "Load the binaries or SPIR-V that you made of them")
      ->check(CLI::ExistingDirectory.description(""));
}

}  // namespace

std::optional<Options> parse_options(int argc, const char* const* argv) {
  Options options;
  options.argv.assign(argv, argv + argc);
  std::vector<std::string> cases;

  CLI::App app("Tests OpenCL drivers against the specification.", "utest_run");
  app.footer(examples);
  app.add_option("PATTERN", options.selection.patterns,
                 "Whole parts of a name, a glob, or @FILE with one a line (default: all tests)")
      ->type_name("");
  add_list(app, "-c", cases, "PATTERN", "The same, as in Beignet");
  add_number(app, "-j,--jobs", options.jobs, 1, 256,
             "Workers per device (default: as many as fit)");
  app.add_flag("-v,--verbose", options.verbose, "Show every test's notes and its driver's output");
  add_choosing(app, options);
  add_debugging(app, options);
  add_nightly(app, options);
  add_fuzzing(app, options);
  add_offline(app, options);

  if (!parse_command_line(app, argc, argv)) return std::nullopt;
  std::vector<std::string>& subcases = options.settings.subcases;
  if (!subcases.empty()) subcases = parse_subcases(subcases);
  options.selection.patterns.insert(options.selection.patterns.end(), cases.begin(), cases.end());
  if (options.selection.patterns.empty() && !options.piglit_paths.empty())
    options.selection.patterns = {"piglit"};
  return options;
}

std::string rerun_command(const Options& options, const std::string& test,
                          const std::string& subcase, const std::string& device) {
  const TestSettings& settings = options.settings;
  std::vector<std::string> words{options.argv.front(), test};
  const auto add = [&](const char* option, const auto& value) {
    words.insert(words.end(), {option, fmt::format("{}", value)});
  };
  for (const std::string& label : split(subcase, " "))
    add("--subcase", label);
  for (const std::string& operands : settings.inputs)
    words.push_back("--input=" + operands);
  if (options.selection.benchmarks) words.emplace_back("--bench");
  for (const std::string& path : options.piglit_paths)
    add("--piglit", path);
  if (!settings.programs.empty()) add("--programs", settings.programs);
  // All of them, since a device's id depends on which twins come before it.
  for (const std::string& icd : options.icds)
    add("--icd", icd);
  add("--device", device);
  add("--level", name_of(settings.level));
  add("--seed", settings.seed);
  if (settings.repeat != 1) add("--repeat", settings.repeat);
  if (settings.timeout_seconds != default_timeout_seconds)
    add("--timeout", settings.timeout_seconds);
  return shell_command(words);
}

}  // namespace utest
