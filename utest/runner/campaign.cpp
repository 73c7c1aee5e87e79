#include "utest/runner/campaign.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "utest/harness/digest.hpp"
#include "utest/harness/parallel.hpp"
#include "utest/harness/text.hpp"
#include "utest/report/explain.hpp"
#include "utest/runner/interruption.hpp"
#include "utest/runner/reproduction.hpp"

namespace utest {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr int max_reductions_without_duration = 2;
constexpr std::size_t max_reports = 200;
constexpr std::chrono::seconds progress_interval(60);

/// A program that failed.
struct Suspect {
  const TestCase* test;
  std::uint64_t seed;
  Finding finding;

  /// fuzz.barriers.2.seed_7.program_3
  [[nodiscard]] std::string name() const {
    std::string text = fmt::format("{}.seed_{}", test->info.name, seed);
    for (const std::string& label : split(finding.subcase, " "))
      text += "." + label;
    std::ranges::replace(text, '=', '_');
    return text;
  }
};

/// The failures that look alike before any reduction.
struct Family {
  std::optional<Suspect> latest;
  int waiting = 0;  ///< Seen since the last reduction.
  int reductions = 0;
  bool is_reported = false;

  /// The more often it was reduced, the likelier it is that one bug explains it all.
  [[nodiscard]] bool is_due() const { return latest && waiting > reductions * reductions; }
};

std::string family_of(const TestCase& test, const Finding& finding) {
  const std::string& name = test.info.name;
  const bool is_fatal = finding.kind >= FindingKind::crash;
  return fmt::format("{} {} {} {}", name.substr(0, name.rfind('.')), static_cast<int>(finding.kind),
                     finding.aspect, is_fatal ? headline(finding) : "");
}

/// The reduced kernel, without the comment on its launch that comes first.
std::optional<std::uint64_t> digest_of_kernel(const Outcome& outcome) {
  const auto file = std::ranges::find(outcome.attachments, "reduced.cl", &Attachment::file_name);
  if (file == outcome.attachments.end()) return std::nullopt;
  const std::string text(file->content.begin(), file->content.end());
  return digest_of(text.substr(text.find("*/")));
}

/// A lane with options of its own, whose seed changes from test to test.
struct Runner {
  Runner(const FoundDriver& driver, const ListedDevice& device, Options given, Journal& journal,
         std::size_t number)
      : options(std::move(given)),
        site{driver, device, options.settings, journal},
        lane(site, number) {}

  /// For the result `name`, which `test` has just given.
  void write_reproducer(const std::string& name, const TestCase& test, const Outcome& outcome,
                        const std::optional<ErrandRequest>& replay) {
    if (!replay || options.reproducers == Reproducers::none) return;
    TestCase result = test;
    result.info.name = name;
    site.journal.add_reproducer(result, [&] {
      return reproduce(site, lane, test, telling_finding(outcome), options, &*replay);
    });
  }

  Options options;
  Site site;
  Lane lane;
};

class Campaign {
 public:
  Campaign(const TestList& tests, const Options& options, Journal& journal)
      : tests_(tests), options_(options), journal_(journal) {}

  void work(Runner& runner);
  void abandon() { is_abandoned_ = true; }
  void finish();

 private:
  struct Reduction {
    Family* family;
    Suspect suspect;
  };

  std::optional<std::size_t> next_job(bool has_time);
  std::optional<Reduction> next_reduction();
  void search(Runner& runner, std::size_t job);
  void reduce(Runner& runner, const Reduction& reduction);
  void report(const Suspect& suspect, const Outcome& outcome);
  [[nodiscard]] Options options_for(std::uint64_t seed) const;
  [[nodiscard]] double seconds_spent() const { return Seconds(Clock::now() - start_).count(); }
  [[nodiscard]] std::string progress() const;

  const TestList& tests_;
  const Options& options_;
  Journal& journal_;
  const Clock::time_point start_ = Clock::now();
  std::atomic<bool> is_abandoned_ = false;
  std::atomic<std::size_t> next_job_ = 0;

  std::mutex mutex_;  ///< Guards the rest.
  Clock::time_point last_progress_ = start_;
  std::map<std::string, Family> families_;
  std::set<std::uint64_t> kernels_;
  std::uint64_t programs_ = 0;
  std::uint64_t failures_ = 0;
  std::size_t reports_ = 0;
  int reductions_ = 0;
  double seconds_searching_ = 0;
  double seconds_reducing_ = 0;
};

void Campaign::work(Runner& runner) {
  runner.lane.assess(true);
  while (!is_abandoned_ && !journal_.should_stop()) {
    const bool is_first_round = next_job_ < tests_.size();
    const bool has_time = seconds_spent() < options_.duration_seconds;
    const bool may_reduce = !is_first_round && (has_time || options_.duration_seconds == 0);
    if (const std::optional<Reduction> reduction = may_reduce ? next_reduction() : std::nullopt) {
      reduce(runner, *reduction);
    } else if (const std::optional<std::size_t> job = next_job(has_time)) {
      search(runner, *job);
    } else if (!is_first_round) {
      break;
    }
  }
  runner.lane.retire();
}

std::optional<std::size_t> Campaign::next_job(bool has_time) {
  const std::scoped_lock lock(mutex_);
  if (next_job_ >= tests_.size() && !has_time) return std::nullopt;
  return next_job_++;
}

/// A new family comes first. The others share half of the time.
std::optional<Campaign::Reduction> Campaign::next_reduction() {
  const std::scoped_lock lock(mutex_);
  const bool is_short = options_.duration_seconds == 0;
  if (reports_ >= max_reports || (is_short && reductions_ == max_reductions_without_duration))
    return std::nullopt;
  Family* chosen = nullptr;
  for (auto& [name, family] : families_) {
    if (family.is_due() && (chosen == nullptr || family.reductions < chosen->reductions))
      chosen = &family;
  }
  if (chosen == nullptr || (chosen->reductions > 0 && seconds_reducing_ > seconds_searching_))
    return std::nullopt;
  ++reductions_;
  ++chosen->reductions;
  chosen->waiting = 0;
  return Reduction{chosen, *chosen->latest};
}

void Campaign::search(Runner& runner, std::size_t job) {
  const TestCase& test = *tests_[job % tests_.size()];
  const std::uint64_t seed = options_.settings.seed + job / tests_.size();
  const bool is_first_round = job < tests_.size();
  runner.options.settings = options_for(seed).settings;
  if (is_first_round) journal_.test_started(test.info.name);
  Outcome outcome = runner.lane.run(test).outcome;
  const std::optional<ErrandRequest> replay = take_replay(outcome);
  // The first round is an ordinary run, in which a baseline may excuse a failure. With --subcase
  // the test has reduced it already.
  const bool is_excused = is_first_round && !is_news(journal_.test_finished(test, outcome).verdict);
  const bool wants_reduction =
      !is_excused && !options_.update_baseline && options_.settings.subcases.empty();
  runner.write_reproducer(test.info.name, test, outcome, replay);

  const std::scoped_lock lock(mutex_);
  seconds_searching_ += outcome.seconds;
  programs_ += outcome.completion ? outcome.completion->checks : 0;
  failures_ += outcome.findings.size();
  for (const Finding& finding : outcome.findings) {
    if (!wants_reduction) break;
    Family& family = families_[family_of(test, finding)];
    family.latest = {&test, seed, finding};
    family.is_reported = family.is_reported || is_first_round;
    ++family.waiting;
  }
  if (options_.duration_seconds != 0 && Clock::now() - last_progress_ > progress_interval) {
    last_progress_ = Clock::now();
    journal_.show_progress(progress());
  }
}

void Campaign::reduce(Runner& runner, const Reduction& reduction) {
  const Suspect& suspect = reduction.suspect;
  runner.options.settings = options_for(suspect.seed).settings;
  runner.options.settings.subcases = split(suspect.finding.subcase, " ");
  Outcome outcome = runner.lane.run(*suspect.test).outcome;
  const std::optional<ErrandRequest> replay = take_replay(outcome);
  if (outcome.findings.empty()) {
    outcome.findings.push_back(suspect.finding);
    outcome.notes.emplace_back("it passed when it ran again, and still counts as failed");
  }

  std::unique_lock lock(mutex_);
  seconds_reducing_ += outcome.seconds;
  reduction.family->is_reported = true;
  const std::optional<std::uint64_t> kernel = digest_of_kernel(outcome);
  if (kernel && !kernels_.insert(*kernel).second) return;
  report(suspect, outcome);
  lock.unlock();
  runner.write_reproducer(suspect.name(), *suspect.test, outcome, replay);
}

void Campaign::report(const Suspect& suspect, const Outcome& outcome) {
  journal_.extra_result(suspect.name(), *suspect.test, outcome, options_for(suspect.seed));
  ++reports_;
}

void Campaign::finish() {
  for (const auto& [name, family] : families_) {
    if (family.is_reported) continue;
    Outcome unreduced;
    unreduced.findings.push_back(family.latest->finding);
    report(*family.latest, unreduced);
  }
  if (options_.duration_seconds != 0) journal_.notice(progress());
}

Options Campaign::options_for(std::uint64_t seed) const {
  Options options = options_;
  options.settings.seed = seed;
  return options;
}

std::string Campaign::progress() const {
  return fmt::format(
      "fuzz: {:.0f} of {:.0f} s; {} programs, {} failed, {} reduced, {} distinct; "
      "--seed {} goes on from here",
      seconds_spent(), options_.duration_seconds, programs_, failures_, reductions_,
      kernels_.size(), options_.settings.seed + (next_job_ + tests_.size() - 1) / tests_.size());
}

}  // namespace

bool is_fuzz_test(const TestCase* test) {
  return group_of(test->info.name) == "fuzz";
}

void run_campaign(const FoundDriver& driver, const ListedDevice& device, const TestList& tests,
                  std::size_t lanes, const Options& options, Journal& journal) {
  if (tests.empty()) return;
  Campaign campaign(tests, options, journal);
  if (options.duration_seconds == 0) lanes = std::min(lanes, tests.size());
  try {
    run_in_threads(lanes, [&](std::size_t number) {
      try {
        Runner runner(driver, device, options, journal, number);
        campaign.work(runner);
      } catch (...) {
        campaign.abandon();
        throw;
      }
    });
  } catch (...) {
    campaign.finish();
    throw;
  }
  campaign.finish();
  if (interruption::requested()) throw Cancelled();
}

}  // namespace utest
