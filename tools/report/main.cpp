#include <iostream>
#include <set>

#include "tools/report/comparison.hpp"
#include "tools/report/merge.hpp"
#include "utest/report/printable.hpp"
#include "utest/report/summary.hpp"
#include "utest/runner/command_line.hpp"

namespace {

using namespace utest;

constexpr const char* examples =
    R"(A RUN is a folder that utest_run --out wrote, its results.jsonl, or a folder of such folders.

Examples:
  utest_report merge shard-1 shard-2 --out all     one results.jsonl, junit.xml and report.html
  utest_report failures results >again && utest_run @again
  utest_report compare yesterday today

Exit status: 0 all as expected; 1 news, or a change for the worse; 2 a shard is missing, a run is
unfinished, driver builds are mixed, or a file is unreadable; 77 every test was skipped.)";

void complain(std::string_view text) {
  std::cerr << "utest_report: " << printable(text) << '\n';
}

MergedRuns merged(const std::vector<std::string>& paths, const std::string& out = "") {
  std::vector<LoadedRun> runs;
  for (const std::string& path : paths) {
    for (LoadedRun& run : load_runs(path, out)) {
      std::error_code absent;
      if (std::filesystem::equivalent(run.file.parent_path(), out, absent)) {
        throw SetupError(fmt::format("{} is one of the runs. Give --out another folder", out));
      }
      runs.push_back(std::move(run));
    }
  }
  MergedRuns all = merge(runs);
  for (const std::string& problem : all.results.end.problems)
    complain(problem);
  return all;
}

ExitStatus merge_command(const std::vector<std::string>& paths, const std::string& out) {
  const MergedRuns all = merged(paths, out);
  if (!out.empty()) write_merged(all, out);
  std::cout << summary_of(all.results, out).substr(1);
  return all.results.exit_status();
}

ExitStatus failures_command(const std::vector<std::string>& paths, bool only_news) {
  const Results results = merged(paths).results;
  std::set<std::string> names;
  for (const TestRecord& test : results.tests()) {
    if (only_news ? is_news(test.verdict) : is_failure(test.status)) names.insert(test.name);
  }
  for (const std::string& name : names)
    std::cout << printable_line(name) << '\n';
  return results.end.complete ? exit_success : exit_cannot_run;
}

ExitStatus compare_command(const std::string& old_path, const std::string& new_path,
                           double slowdown) {
  const Results before = merged({old_path}).results;
  const Results after = merged({new_path}).results;
  const RunRecord& old_run = before.runs.back();
  const RunRecord& new_run = after.runs.back();
  if (old_run.level != new_run.level || old_run.seed != new_run.seed) {
    complain(
        "the runs differ in level or seed, so a change may come from the data and not the driver");
  }
  const Comparison comparison = compare_runs(before, after, slowdown);
  std::cout << comparison.text;
  if (!before.end.complete || !after.end.complete) return exit_cannot_run;
  return comparison.is_worse ? exit_news : exit_success;
}

ExitStatus run(int argc, char** argv) {
  CLI::App app("Merges, lists and compares the results of utest_run.", "utest_report");
  app.require_subcommand(1);
  std::vector<std::string> runs;

  std::string out;
  CLI::App& merge =
      *app.add_subcommand("merge", "Put shards and machines together, and sum them up");
  merge.add_option("RUN", runs)->required();
  add_path(merge, "--out", out, "DIR", "Write results.jsonl, junit.xml and report.html there");

  bool only_news = false;
  CLI::App& failures = *app.add_subcommand("failures", "Print the names of the failed tests");
  failures.add_option("RUN", runs)->required();
  failures.add_flag("--news", only_news, "Print instead those that differ from the baseline");

  std::string before;
  std::string after;
  double slowdown = 10;
  CLI::App& compare = *app.add_subcommand("compare", "Print what changed between two runs");
  add_path(compare, "OLD", before, "RUN", "")->required();
  add_path(compare, "NEW", after, "RUN", "")->required();
  add_number<double>(compare, "--slowdown", slowdown, 0, 1'000'000,
                     "How much more time a benchmark may take (default: 10)")
      ->type_name("PERCENT");

  app.footer(examples);
  if (!parse_command_line(app, argc, argv)) return exit_success;
  if (merge.parsed()) return merge_command(runs, out);
  return failures.parsed() ? failures_command(runs, only_news)
                           : compare_command(before, after, slowdown);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const ExitStatus status = run(argc, argv);
    if (!std::cout.flush()) throw SetupError("cannot write to standard output");
    return status;
  } catch (const std::exception& error) {
    complain(error.what());
    return exit_cannot_run;
  }
}
