#include "utest/runner/journal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "utest/harness/output_file.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/report/documents.hpp"
#include "utest/report/explain.hpp"
#include "utest/report/printable.hpp"
#include "utest/runner/baseline_update.hpp"
#include "utest/runner/interruption.hpp"
#include "utest/runner/records.hpp"
#include "utest/runner/resume.hpp"

namespace utest {

namespace fs = std::filesystem;

Journal::Journal(const Options& options)
    : options_(options),
      console_(options.verbose || !options.settings.inputs.empty(), !options.in_process) {
  const bool is_to_be_made = options.update_baseline && !fs::exists(options.baseline);
  if (is_to_be_made && options.baseline.ends_with('/')) fs::create_directories(options.baseline);
  if (!options.baseline.empty() && !is_to_be_made) {
    baseline_files_ = read_baseline_files(options.baseline);
  }
}

void Journal::begin_run(const RunRecord& run, const std::vector<DeviceRecord>& devices) {
  const BaselineRules rules{options_.allow_fixes,
                            options_.settings.subcases.empty() && options_.settings.inputs.empty()};
  std::set<fs::path> paths_to_update;
  for (const DeviceRecord& device : devices) {
    const Baseline& baseline = baselines_[device.id] = {baseline_files_, device, run.level, rules};
    if (!options_.update_baseline) continue;
    const BaselineFile& file = files_to_update_[device.id] =
        file_to_update(options_.baseline, baseline, device, run.level);
    if (!paths_to_update.insert(file.path).second) {
      throw SetupError(fmt::format(
          "{} cannot take the results of several devices. Choose one with --device, or give "
          "--baseline a folder with a file for each",
          file.path.string()));
    }
  }

  if (!options_.out.empty()) {
    out_.emplace(options_.out);
    if (options_.resume && fs::exists(out_->results_path())) {
      resume(run, devices);
    } else if (const fs::path earlier = out_->start_afresh(); !earlier.empty()) {
      console_.show_notice(fmt::format("the earlier results are now in {}", earlier.string()));
    }
  }
  results_.runs.push_back(run);
  write(json_line(run));
  for (const DeviceRecord& device : devices) {
    write(json_line(device));
    results_.put(device);
  }
  devices_left_ = devices.size();
}

void Journal::resume(const RunRecord& run, const std::vector<DeviceRecord>& devices) {
  StoredResults stored = read_results(out_->results_path());
  check_resumable(stored.results, run, devices);
  out_->start_appending(stored.intact_size);
  stored.results.end = results_.end;
  results_ = std::move(stored.results);
  in_flight_earlier_ = std::move(stored.in_flight);
  resumed_ = true;
  any_test_fits_ = true;
}

Agenda Journal::begin_device(const DeviceRecord& device, const TestList& selected) {
  device_ = device.id;
  selected_ = selected;
  --devices_left_;
  const Baseline& baseline = baselines_.at(device_);
  if (!options_.baseline.empty() && !options_.update_baseline && baseline.files().empty()) {
    notice(fmt::format("{} has no baseline for {} at this level, so every failure is news",
                       options_.baseline, device_));
  }
  for (const std::string& text : baseline.stale_entries(Catalog::registered()))
    notice(text);

  TestList unfinished;
  for (const TestCase* test : selected) {
    const TestRecord* earlier = results_.find(device_, test->info.name);
    if (earlier == nullptr) {
      unfinished.push_back(test);
      continue;
    }
    TestRecord record = *earlier;  // The baseline may have changed since.
    baseline.judge(record);
    if (record.verdict != earlier->verdict) store(std::move(record));
  }
  tests_left_ += unfinished.size();
  console_.begin_device(device, unfinished.size());

  Agenda agenda;
  for (const TestCase* test : unfinished) {
    const auto start = std::ranges::find_if(in_flight_earlier_, [&](const StartRecord& record) {
      return record.device == device_ && record.name == test->info.name;
    });
    if (const BaselineEntry* entry = baseline.prohibition(test->info.name)) {
      test_finished(*test, outcome_of_forbidden(entry->reason));
    } else if (start == in_flight_earlier_.end()) {
      agenda.tests.push_back(test);
    } else if (start->suspect) {
      test_finished(*test, outcome_of_lost_machine());
    } else {
      agenda.suspects.push_back(test);
    }
  }
  return agenda;
}

void Journal::test_started(const std::string& test, bool suspect) {
  const std::scoped_lock lock(mutex_);
  // A machine that went down once may do so again, and then the trace must be on the disk.
  const auto durability = resumed_ ? OutFolder::Durability::now : OutFolder::Durability::soon;
  if (out_) write(json_line(StartRecord{device_, test, suspect}), durability);
  console_.show_running(test, std::nullopt);
}

void Journal::test_running(const std::string& test, std::optional<double> fraction_done) {
  const std::scoped_lock lock(mutex_);
  console_.show_running(test, fraction_done);
}

TestRecord Journal::test_finished(const TestCase& test, const Outcome& outcome) {
  const std::scoped_lock lock(mutex_);
  TestRecord record = judge_and_show(record_of(test, outcome, device_, options_), outcome);
  --tests_left_;
  return record;
}

void Journal::extra_result(const std::string& name, const TestCase& test, const Outcome& outcome,
                           const Options& options) {
  const std::scoped_lock lock(mutex_);
  TestRecord record = record_of(test, outcome, device_, options);
  record.name = name;
  judge_and_show(std::move(record), outcome);
}

TestRecord Journal::judge_and_show(TestRecord record, const Outcome& outcome) {
  baselines_.at(device_).judge(record);
  if (out_) {
    for (const Attachment& file : outcome.attachments) {
      record.attachments.push_back(out_->save(record, file));
    }
  }
  if (is_failure(record.status) && is_news(record.verdict)) ++new_failures_;
  const bool is_misfit = outcome.completion && outcome.completion->is_misfit;
  any_test_fits_ = any_test_fits_ || !is_misfit;
  store(record);
  console_.show_result(record);
  return record;
}

void Journal::test_rerun(TestRecord record, bool repeats, const std::string& remark) {
  const std::scoped_lock lock(mutex_);
  record.repeats = repeats;
  record.message += '\n' + printable(remark.substr(0, remark.size() - 1));
  if (!repeats) console_.show_rerun(record, remark);
  store(std::move(record));
}

TestList Journal::tests_to_reproduce() {
  const std::scoped_lock lock(mutex_);
  TestList tests;
  if (!out_ || options_.reproducers == Reproducers::none || interruption::requested()) return tests;
  constexpr std::size_t max_reproducers = 20;
  const bool wants_all = options_.reproducers == Reproducers::all;
  const auto has_one = [](const TestRecord& test) { return !test.reproducer.empty(); };
  const std::size_t earlier = std::ranges::count_if(results_.tests(), has_one);
  for (const TestRecord* record : results_.tests_of(device_)) {
    if (!wants_all && earlier + tests.size() >= max_reproducers) break;
    const bool is_wanted = wants_all ? record->status != Status::skip
                                     : is_failure(record->status) && is_news(record->verdict);
    // A folder without a record is left by a recording that took the machine down.
    if (!is_wanted || !can_be_recorded(*record) || fs::exists(out_->reproducer_folder(*record)))
      continue;
    const TestCase* test = Catalog::registered().find(record->name);
    if (std::ranges::count(selected_, test) != 0) tests.push_back(test);
  }
  return tests;
}

std::string Journal::known_reason(const std::string& test) {
  const std::scoped_lock lock(mutex_);
  const TestRecord* record = results_.find(device_, test);
  return record != nullptr && record->verdict == Verdict::known_failure ? record->baseline : "";
}

void Journal::add_reproducer(const TestCase& test,
                             const std::function<std::vector<Attachment>()>& make) {
  std::unique_lock lock(mutex_);
  if (!out_) return;
  TestRecord record = *results_.find(device_, test.info.name);
  const fs::path folder = out_->reproducer_folder(record);
  fs::create_directories(folder);
  lock.unlock();
  std::vector<Attachment> files;
  try {
    files = make();
  } catch (...) {
    fs::remove(folder);
    throw;
  }
  lock.lock();
  if (!out_) return;
  for (const Attachment& file : files)
    record.reproducer_files.push_back(out_->save(record, file, reproducers_folder_name));
  record.reproducer = record.reproducer_files.front();
  store(std::move(record));
}

DeviceRecord Journal::device_record() {
  const std::scoped_lock lock(mutex_);
  return *results_.find_device(device_);
}

void Journal::store(TestRecord record) {
  if (out_) write(json_line(record));
  results_.put(std::move(record));
}

void Journal::write(const std::string& line, OutFolder::Durability durability) {
  try {
    if (out_) out_->append(line, durability);
  } catch (const SetupError&) {
    out_.reset();  // A line after a torn one would make the whole file unreadable.
    throw;
  }
}

void Journal::show_progress(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  console_.show_notice(text);
}

void Journal::notice(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string>& notices = results_.end.notices;
  constexpr std::size_t max_notices = 100;
  if (notices.size() > max_notices || std::ranges::count(notices, printable(text)) != 0) return;
  notices.push_back(notices.size() < max_notices ? printable(text)
                                                 : "further notices are left out");
  console_.show_notice(notices.back());
}

void Journal::problem(const std::string& text) {
  const std::scoped_lock lock(mutex_);
  results_.end.problems.push_back(printable(text));
  console_.show_notice(text);
}

bool Journal::should_stop() const {
  return interruption::requested() ||
         (options_.max_failures != 0 && new_failures_ >= options_.max_failures);
}

void Journal::update_baselines() {
  for (const auto& [device, file] : files_to_update_) {
    const std::vector<const TestRecord*> tests = results_.tests_of(device);
    const bool whole_suite = options_.selection.is_whole_suite();
    for (const auto& [path, text] :
         updated_texts(file, baselines_.at(device), tests, whole_suite)) {
      write_file(path, text);
      notice(fmt::format("{} now expects these results", path.string()));
    }
  }
}

ExitStatus Journal::end_run() {
  EndRecord& end = results_.end;
  if (!any_test_fits_ && !results_.tests().empty()) {
    const TestRecord& first = results_.tests().front();
    problem(fmt::format("no selected test can run as asked: {} {}", first.name, first.message));
  }
  end.complete = devices_left_ == 0 && tests_left_ == 0 && end.problems.empty();
  bool updated = false;
  try {
    if (options_.update_baseline && end.complete) update_baselines();
    if (options_.update_baseline && !end.complete) notice("the baseline is left as it was");
    updated = options_.update_baseline && end.complete;
  } catch (const SetupError& error) {
    problem(error.what());
  }
  try {
    write(json_line(end), OutFolder::Durability::now);
    if (out_) write_documents(results_, out_->path());
  } catch (const SetupError& error) {
    problem(error.what());
  }
  console_.show_summary(results_, options_.out);
  const ExitStatus status = results_.exit_status();
  return status == exit_news && updated ? exit_success : status;
}

}  // namespace utest
