#include "utest/repro/reproducer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "utest/harness/input_file.hpp"
#include "utest/harness/output_file.hpp"
#include "utest/harness/text.hpp"
#include "utest/report/explain.hpp"
#include "utest/repro/trial.hpp"

namespace utest::repro {
namespace {

namespace fs = std::filesystem;

std::set<std::string> files_of(const Replay& replay) {
  std::set<std::string> files;
  for (const Step* step : replay.steps)
    files.insert(step->files.begin(), step->files.end());
  for (const Check& check : replay.checks)
    files.insert(check.files.begin(), check.files.end());
  return files;
}

Attachment text_file(std::string name, std::string_view text) {
  return {std::move(name), Bytes(text.begin(), text.end())};
}

class Maker {
 public:
  Maker(const Background& background, const fs::path& folder, const Outcome& outcome,
        const std::function<void()>& on_wait)
      : background_(background),
        folder_(folder),
        outcome_(outcome),
        on_wait_(on_wait),
        trace_(read_trace(folder)) {}

  [[nodiscard]] Replay replay() const {
    if (outcome_.findings.empty()) return of_passed_test();
    if (outcome_.findings.back().kind >= FindingKind::crash) return of_fatal_end();
    const auto linked = std::ranges::find_if(trace_.checks, [](const Check& check) {
      return !check.failure.empty() && check.judged != Judged::nothing;
    });
    if (linked != trace_.checks.end())
      return smallest(*linked, {.checks = {*linked}, .failure = linked->failure});

    const auto first = std::ranges::find_if(
        trace_.checks, [](const Check& check) { return !check.failure.empty(); });
    const bool is_recorded = first != trace_.checks.end();
    return bounded(
        {.steps = all_steps(is_recorded ? first->position : SIZE_MAX),
         .failure = is_recorded ? first->failure : explain({outcome_.findings.data(), 1}),
         .doubt = "the suite's check is not one that this program can repeat, so it only makes "
                  "the calls and prints their answers"});
  }

 private:
  [[nodiscard]] Steps all_steps(std::size_t count) const {
    Steps steps;
    for (const Step& step : trace_.steps) {
      if (step.number < count) steps.push_back(&step);
    }
    std::ranges::stable_sort(steps, {}, position_in_one_thread);
    return steps;
  }

  [[nodiscard]] Replay of_passed_test() const {
    Replay replay;
    for (const Step& step : trace_.steps) {
      const bool is_judged = std::ranges::count(trace_.checks, step.number, &Check::step) != 0;
      if (step.purpose != Purpose::query || is_judged || !step.makes.empty())
        replay.steps.push_back(&step);
    }
    std::ranges::stable_sort(replay.steps, {}, position_in_one_thread);
    std::ranges::copy_if(trace_.checks, std::back_inserter(replay.checks),
                         [](const Check& check) { return check.judged != Judged::nothing; });
    std::ranges::stable_sort(replay.checks, {}, &Check::position);
    if (replay.checks.size() < trace_.checks.size() || replay.checks.empty())
      replay.doubt = "the test makes checks that this program does not repeat";
    return bounded(replay);
  }

  [[nodiscard]] Replay of_fatal_end() const {
    Replay replay{.failure = explain({&outcome_.findings.back(), 1}), .is_fatal = true};
    if (trace_.steps.empty() || trace_.is_cut_short) {
      replay.steps = all_steps(SIZE_MAX);
      replay.doubt = "the process did not end in a call that was recorded";
      return bounded(replay);
    }
    const Check end{.position = trace_.steps.size(), .step = trace_.steps.size() - 1};
    return smallest(end, replay);
  }

  /// Leaves out calls only if the program then still fails in the same way.
  [[nodiscard]] Replay smallest(const Check& check, Replay replay) const {
    // Each trial of a hang takes the whole timeout, so it gets only one.
    const bool hangs = outcome_.has(FindingKind::timeout);
    replay.steps = hangs ? steps_before(trace_, check) : steps_needed_by(trace_, check);
    Replay small = bounded(replay);
    replay.steps = steps_before(trace_, check);
    Replay whole = bounded(replay);
    if (!small.doubt.empty()) return whole;

    Trial trial = try_out(small);
    if (trial == Trial::fails_as_recorded) {
      small.remark = "Built and run on that device, this program failed in the same way.";
      return small;
    }
    if (trial == Trial::no_compiler || trial == Trial::not_built) {
      whole.remark =
          fmt::format("{} where it was written, so it was not tried and no calls are left out.",
                      trial == Trial::no_compiler ? "There was no cc" : "cc could not build it");
      return whole;
    }
    if (!whole.doubt.empty()) return whole;
    const Trial small_trial = trial;
    if (whole.steps != small.steps) trial = try_out(whole);
    if (trial == Trial::does_not_fail) {
      whole.doubt =
          "it did not fail when it was tried on that device, so the fault may depend on "
          "timing or on something that was not recorded";
      return whole;
    }
    // Two programs that fail, each with values of its own, show that the values vary.
    Replay& chosen = trial == small_trial ? small : whole;
    chosen.remark = "Built and run on that device, this program failed too.";
    return chosen;
  }

  [[nodiscard]] Trial try_out(const Replay& replay) const {
    write_file(folder_ / "repro.c", program_text(background_, replay));
    return repro::try_out(folder_ / "repro.c", background_.timeout_seconds, on_wait_);
  }

  /// Cuts a replay off at the limits. One that is not the same as the test judges nothing.
  [[nodiscard]] Replay bounded(Replay replay) const {
    std::set<std::string> files;
    std::uintmax_t bytes = 0;
    const auto fits = [&](const Strings& names) {
      for (const std::string& name : names) {
        std::error_code absent;
        if (files.insert(name).second) bytes += fs::file_size(folder_ / name, absent);
        if (absent) return false;
      }
      return bytes <= max_data_bytes;
    };
    std::string doubt;
    for (std::size_t count = 0; count < replay.steps.size(); ++count) {
      if (!replay.steps[count]->caveat.empty()) doubt = replay.steps[count]->caveat;
      if (count < max_written_steps && fits(replay.steps[count]->files)) continue;
      replay.steps.resize(count);
      doubt = too_large;
    }
    const auto check_fits = [&](const Check& check) { return fits(check.files); };
    if (!std::ranges::all_of(replay.checks, check_fits)) doubt = too_large;
    if (trace_.is_cut_short && (replay.checks.empty() || replay.failure.empty())) doubt = too_large;
    if (doubt.empty()) return replay;
    replay.doubt = doubt;
    replay.checks.clear();
    replay.is_fatal = false;
    return replay;
  }

  static constexpr const char* too_large =
      "the test has more calls or data than a reproducer may hold";

  const Background& background_;
  const fs::path& folder_;
  const Outcome& outcome_;
  const std::function<void()>& on_wait_;
  Trace trace_;
};

}  // namespace

std::vector<Attachment> reproducer_of(const Background& background, const fs::path& folder,
                                      const Outcome& outcome,
                                      const std::function<void()>& on_wait) {
  const Maker maker(background, folder, outcome, on_wait);
  const Replay replay = maker.replay();
  std::vector<Attachment> files{text_file("repro.c", program_text(background, replay))};
  for (const std::string& name : files_of(replay))
    files.push_back({name, InputFile(folder / name).read_all(max_data_bytes >> 20)});

  if (outcome.has(FindingKind::crash)) {
    std::string text = headline(outcome.findings.back()) + "\n\n";
    if (fs::exists(folder / backtrace_file_name)) {
      const Bytes frames = InputFile(folder / backtrace_file_name).read_all(1);
      text.append(frames.begin(), frames.end());
    }
    files.push_back(text_file(backtrace_file_name, text));
  }
  // A test may have made a smaller kernel that shows the fault. A failed build's is there already.
  for (const Attachment& file : outcome.attachments) {
    if (file.file_name.ends_with(".cl") && file.file_name != "source.cl") files.push_back(file);
  }
  return files;
}

}  // namespace utest::repro
