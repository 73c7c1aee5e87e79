#include "utest/runner/device_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>

#include "utest/harness/parallel.hpp"
#include "utest/report/explain.hpp"
#include "utest/runner/campaign.hpp"
#include "utest/runner/interruption.hpp"
#include "utest/runner/lane.hpp"
#include "utest/runner/reproduction.hpp"

namespace utest {
namespace {

/// A worker holds a compiler and up to 64 MiB of buffers; a gibibyte each leaves room to spare.
std::size_t workers_that_fit() {
  constexpr std::size_t max_workers = 16;
  const std::uint64_t memory =
      static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  return std::clamp<std::size_t>(std::min<std::uint64_t>(usable_cores(), memory >> 30), 1,
                                 max_workers);
}

std::size_t lanes_for(const Options& options) {
  return options.jobs == 0 ? workers_that_fit() : options.jobs;
}

bool runs_alone(const TestCase& test, Level level) {
  return test.info.exclusive || test.info.benchmark || level == Level::exhaustive;
}

/// The tests of a batch go to one worker, which then builds their program once.
std::vector<TestList> jobs_of(const TestList& tests) {
  std::vector<TestList> jobs;
  std::unordered_map<std::string_view, std::size_t> job_of_batch;
  for (const TestCase* test : tests) {
    const std::string& batch = test->info.batch;
    const std::size_t job =
        batch.empty() ? jobs.size() : job_of_batch.try_emplace(batch, jobs.size()).first->second;
    if (job == jobs.size()) jobs.emplace_back();
    jobs[job].push_back(test);
  }
  return jobs;
}

struct Rerun {
  const TestCase* test;
  TestRecord first;
  std::vector<std::string> earlier_tests;
};

class DeviceRun {
 public:
  DeviceRun(FoundDriver& driver, const ListedDevice& device, const Options& options,
            Journal& journal)
      : site_{driver, device, options.settings, journal},
        options_(options),
        journal_(journal),
        max_lanes_(lanes_for(options)) {
    lanes_.emplace_back(site_, 0, std::move(driver.worker));
  }

  void run(const Agenda& agenda);

 private:
  using Work = std::function<void(Lane& lane, std::size_t job)>;

  /// Spreads `count` jobs over as many lanes as there may be.
  void in_parallel(std::size_t count, const Work& work);
  /// Ends the workers of all lanes from `first` on.
  void retire_lanes(std::size_t first);

  enum class Company { others, alone, alone_as_suspect };
  void run_test(Lane& lane, const TestCase& test, Company company);
  void rerun_failures();
  void rerun(Lane& lane, const Rerun& failure);
  void write_reproducers();
  void write_reproducer(Lane& lane, const TestCase& test);

  Site site_;
  const Options& options_;
  Journal& journal_;
  std::size_t max_lanes_;
  std::deque<Lane> lanes_;

  std::mutex mutex_;
  TestList short_of_resources_;
  std::vector<Rerun> reruns_together_;  ///< They left their workers sound.
  std::vector<Rerun> reruns_apart_;
  std::vector<Rerun> reruns_alone_;
  std::map<const TestCase*, std::optional<Finding>> telling_findings_;
};

void DeviceRun::run(const Agenda& agenda) {
  TestList smoke;
  TestList shared;
  TestList exclusive;
  for (const TestCase* test : agenda.tests) {
    const bool is_smoke = group_of(test->info.name) == "smoke";
    (is_smoke                                  ? smoke
     : runs_alone(*test, site_.settings.level) ? exclusive
                                               : shared)
        .push_back(test);
  }

  Lane& first_lane = lanes_.front();
  // One test gives one message anyway, and should not wait for a second compilation.
  const bool is_single = agenda.suspects.size() + agenda.tests.size() == 1;
  // An offline compiler may take hours for a program, so none is asked for that no test needs.
  const bool is_offline =
      !site_.settings.programs.empty() || !site_.settings.export_programs.empty();
  first_lane.assess(!is_single && !is_offline);
  for (const TestCase* test : agenda.suspects)
    run_test(first_lane, *test, Company::alone_as_suspect);
  for (const TestCase* test : smoke)
    run_test(first_lane, *test, Company::alone);

  const std::vector<TestList> jobs = jobs_of(shared);
  in_parallel(jobs.size(), [&](Lane& lane, std::size_t job) {
    for (const TestCase* test : jobs[job])
      run_test(lane, *test, Company::others);
  });

  if (!exclusive.empty()) retire_lanes(1);
  for (const TestCase* test : exclusive)
    run_test(first_lane, *test, Company::alone);
  retire_lanes(0);
  for (const TestCase* test : short_of_resources_) {
    run_test(first_lane, *test, Company::alone);
    first_lane.retire();
  }
  rerun_failures();
  write_reproducers();
}

void DeviceRun::in_parallel(std::size_t count, const Work& work) {
  const std::size_t lane_count = std::min(count, max_lanes_);
  while (lanes_.size() < lane_count)
    lanes_.emplace_back(site_, lanes_.size());
  std::atomic<std::size_t> next_job = 0;
  run_in_threads(lane_count, [&](std::size_t lane) {
    try {
      for (std::size_t job = next_job++; job < count; job = next_job++)
        work(lanes_[lane], job);
    } catch (const Cancelled&) {
      // Another lane's exception says why, or else the journal does.
    } catch (...) {
      site_.abandoned = true;
      throw;
    }
  });
  if (interruption::requested()) throw Cancelled();
}

void DeviceRun::retire_lanes(std::size_t first) {
  run_in_threads(lanes_.size() - first, [&](std::size_t lane) { lanes_[first + lane].retire(); });
}

void DeviceRun::run_test(Lane& lane, const TestCase& test, Company company) {
  if (site_.abandoned) throw Cancelled();
  if (journal_.should_stop()) return;
  journal_.test_started(test.info.name, company == Company::alone_as_suspect);
  Attempt attempt = lane.run(test);

  // Other tests may have held the memory, so only a run alone can tell. A test that also failed in
  // another way is not excused.
  const auto lacks_resources = [](const Finding& finding) {
    return finding.kind == FindingKind::out_of_resources;
  };
  const std::vector<Finding>& findings = attempt.outcome.findings;
  const std::scoped_lock lock(mutex_);
  if (company == Company::others && !findings.empty() &&
      std::ranges::all_of(findings, lacks_resources)) {
    short_of_resources_.push_back(&test);
    return;
  }
  if (std::ranges::count(short_of_resources_, &test) != 0) {
    attempt.outcome.notes.emplace_back(
        "it ran out of resources beside other tests, so it ran alone");
  }

  telling_findings_[&test] = telling_finding(attempt.outcome);
  TestRecord record = journal_.test_finished(test, attempt.outcome);
  const bool is_new_failure = is_failure(record.status) && is_news(record.verdict);
  if (!is_new_failure || attempt.outcome.has(FindingKind::blocked)) return;
  auto& reruns = runs_alone(test, site_.settings.level) ? reruns_alone_
                 : attempt.ended_worker                 ? reruns_apart_
                                                        : reruns_together_;
  reruns.push_back({&test, std::move(record), std::move(attempt.earlier_tests)});
}

void DeviceRun::rerun_failures() {
  in_parallel(1 + reruns_apart_.size(), [&](Lane& lane, std::size_t job) {
    if (job == 0) {
      for (const Rerun& failure : reruns_together_)
        rerun(lane, failure);
    } else {
      rerun(lane, reruns_apart_[job - 1]);
    }
    lane.retire();
  });
  for (const Rerun& failure : reruns_alone_) {
    rerun(lanes_.front(), failure);
    lanes_.front().retire();
  }
}

void DeviceRun::rerun(Lane& lane, const Rerun& failure) {
  const Outcome again = lane.run(*failure.test).outcome;
  const bool repeats = !again.findings.empty();
  std::string remark = labelled("repeats", "yes, in a fresh process");
  if (!repeats) {
    remark = labelled("repeats", "no: it passed in a fresh process, and still counts as failed");
    if (!failure.earlier_tests.empty()) {
      remark += labelled("ran after", fmt::format("{}", fmt::join(failure.earlier_tests, "\n")));
    }
  } else if (symptom_of(again.findings) != failure.first.symptom) {
    remark = labelled("repeats", "yes, but otherwise: " + headline(again.findings.front()));
  }
  journal_.test_rerun(failure.first, repeats, remark);
}

void DeviceRun::write_reproducers() {
  TestList together;
  TestList alone;
  for (const TestCase* test : journal_.tests_to_reproduce())
    (runs_alone(*test, site_.settings.level) ? alone : together).push_back(test);
  if (!together.empty()) {
    in_parallel(together.size(),
                [&](Lane& lane, std::size_t job) { write_reproducer(lane, *together[job]); });
  }
  for (const TestCase* test : alone)
    write_reproducer(lanes_.front(), *test);
}

void DeviceRun::write_reproducer(Lane& lane, const TestCase& test) {
  journal_.add_reproducer(test, [&] {
    // The results from before a --resume have only the text of their findings.
    const auto known = telling_findings_.find(&test);
    return reproduce(
        site_, lane, test,
        known != telling_findings_.end() ? known->second : telling_finding(lane.run(test).outcome),
        options_);
  });
}

}  // namespace

void run_on_device(FoundDriver& driver, const ListedDevice& device, const Agenda& agenda,
                   const Options& options, Journal& journal) {
  Agenda ordinary = agenda;
  TestList fuzz;
  std::ranges::copy_if(agenda.tests, std::back_inserter(fuzz), is_fuzz_test);
  std::erase_if(ordinary.tests, is_fuzz_test);
  try {
    if (!ordinary.suspects.empty() || !ordinary.tests.empty() ||
        !journal.tests_to_reproduce().empty())
      DeviceRun(driver, device, options, journal).run(ordinary);
    driver.worker.reset();
    run_campaign(driver, device, fuzz, lanes_for(options), options, journal);
  } catch (const DeviceLost& loss) {
    journal.problem(fmt::format(
        "{} is lost: in three fresh processes, {}\nReset it{}.", device.id, loss.what(),
        options.out.empty() ? " and run again" : ", then add --resume to finish the run"));
  }
}

}  // namespace utest
