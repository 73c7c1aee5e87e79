#include "tools/report/merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>
#include <set>

#include "utest/harness/setup_error.hpp"
#include "utest/report/documents.hpp"
#include "utest/report/out_folder.hpp"
#include "utest/report/printable.hpp"

namespace utest {
namespace {

namespace fs = std::filesystem;

void find_results(const fs::path& folder, const fs::path& ignored, std::set<fs::path>& files) {
  if (fs::exists(folder / results_file_name)) {
    files.insert(folder / results_file_name);
    return;
  }
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    std::error_code absent;
    const bool is_ignored =
        fs::equivalent(entry, ignored, absent) || entry.path().filename() == earlier_folder_name;
    if (entry.is_directory() && !entry.is_symlink() && !is_ignored)
      find_results(entry, ignored, files);
  }
}

/// What must be equal for the results of one device to be parts of one whole.
std::string settings_of(const RunRecord& run) {
  return fmt::format("level {}, seed {}, suite {}{}{}", run.level, run.seed, run.commit,
                     run.subcases.empty() ? "" : ", subcase ", fmt::join(run.subcases, " "));
}

/// The runs that hold results of one device.
class DeviceParts {
 public:
  void add(const LoadedRun& run, const DeviceRecord& device, std::vector<std::string>& problems) {
    if (first_run_ == nullptr) {
      first_run_ = &run;
      first_device_ = &device;
    }
    const auto differ = [&](std::string_view what, const std::string& first,
                            const std::string& other) {
      problems.push_back(fmt::format("{} has mixed {}: {} in {}, but {} in {}", device.id, what,
                                     first, first_run_->file.string(), other, run.file.string()));
    };
    if (!device.has_driver_of(*first_device_)) {
      differ("driver builds", first_device_->driver_build(), device.driver_build());
    }
    const std::string settings = settings_of(run.results.runs.back());
    const std::string first_settings = settings_of(first_run_->results.runs.back());
    if (settings != first_settings) differ("settings", first_settings, settings);

    for (const RunRecord& record : run.results.runs) {
      const bool is_for_device =
          record.devices.empty() || std::ranges::count(record.devices, device.id) != 0;
      // The earlier parts of a resumed run may have selected other tests.
      const bool counts = run.results.end.merged || &record == &run.results.runs.back();
      if (is_for_device && counts)
        shards_[{record.selection, record.shard.count}].insert(record.shard.index);
    }
  }

  void check_shards(std::vector<std::string>& problems) const {
    for (const auto& [split, present] : shards_) {
      const int count = split.second;
      if (std::ssize(present) >= count) continue;
      std::vector<int> missing;
      for (int index = 1; index <= count && missing.size() < 20; ++index) {
        if (!present.contains(index)) missing.push_back(index);
      }
      problems.push_back(
          fmt::format("{} lacks shard {} of {}{}", first_device_->id, fmt::join(missing, ", "),
                      count, shards_.size() > 1 ? ", or its shards selected different tests" : ""));
    }
  }

 private:
  const LoadedRun* first_run_ = nullptr;
  const DeviceRecord* first_device_ = nullptr;
  /// The shards present, by the selection that was split and the number of its parts.
  std::map<std::pair<std::string, int>, std::set<int>> shards_;
};

/// Where two runs have the same test, a merge must not hide the worse result.
auto gravity(const TestRecord& test) {
  return std::tuple(is_news(test.verdict), is_failure(test.status), test.status == Status::pass);
}

/// A results file may come from anywhere, so its attachments must lie below its own folder.
bool is_own_file(const fs::path& folder, const fs::path& attachment) {
  std::error_code error;
  const fs::path real = fs::canonical(folder / attachment, error);
  return !error && fs::is_regular_file(real) && attachment.is_relative() &&
         (*attachment.begin() == attachments_folder_name ||
          *attachment.begin() == reproducers_folder_name) &&
         real == fs::canonical(folder) / attachment;
}

void add_tests(const LoadedRun& run, MergedRuns& merged) {
  const fs::path folder = fs::absolute(run.file).parent_path();
  for (TestRecord test : run.results.tests()) {
    const TestRecord* other = merged.results.find(test.device, test.name);
    if (other != nullptr && gravity(*other) >= gravity(test)) continue;
    for (std::vector<std::string>* paths : {&test.attachments, &test.reproducer_files}) {
      std::erase_if(*paths, [&](const std::string& path) { return !is_own_file(folder, path); });
      for (const std::string& path : *paths)
        merged.attachments[path] = folder / path;
    }
    if (std::ranges::count(test.reproducer_files, test.reproducer) == 0) test.reproducer.clear();
    merged.results.put(std::move(test));
  }
}

}  // namespace

std::vector<LoadedRun> load_runs(const fs::path& path, const fs::path& ignored) {
  std::set<fs::path> files;
  if (fs::is_directory(path)) {
    find_results(path, ignored, files);
  } else {
    files.insert(path);
  }
  if (files.empty()) {
    throw SetupError(
        fmt::format("there is no {} in {} or below it", results_file_name, path.string()));
  }
  std::vector<LoadedRun> runs;
  for (const fs::path& file : files) {
    runs.push_back({file, read_results(file).results});
    if (runs.back().results.runs.empty())
      throw SetupError(fmt::format("{} holds no run", file.string()));
  }
  return runs;
}

MergedRuns merge(const std::vector<LoadedRun>& runs) {
  MergedRuns merged;
  EndRecord& end = merged.results.end;
  std::map<std::string, DeviceParts> parts_by_device;
  for (const LoadedRun& run : runs) {
    const Results& part = run.results;
    const std::span records(part.runs);
    for (const RunRecord& record : part.end.merged ? records : records.last(1))
      merged.results.runs.push_back(record);
    for (const DeviceRecord& device : part.devices()) {
      parts_by_device[device.id].add(run, device, end.problems);
      if (merged.results.find_device(device.id) == nullptr) merged.results.put(device);
    }
    add_tests(run, merged);

    for (const std::string& text : part.end.problems)
      end.problems.push_back(run.file.string() + ": " + text);
    if (!part.end.complete && part.end.problems.empty()) {
      end.problems.push_back(run.file.string() +
                             " is of an unfinished run. utest_run --resume finishes it");
    }
    for (const std::string& text : part.end.notices) {
      if (std::ranges::count(end.notices, text) == 0) end.notices.push_back(text);
    }
  }
  for (const auto& [id, parts] : parts_by_device)
    parts.check_shards(end.problems);
  end.complete = end.problems.empty();
  end.merged = true;
  return merged;
}

void write_merged(const MergedRuns& merged, const fs::path& folder) {
  OutFolder out(folder);
  if (const fs::path earlier = out.start_afresh(); !earlier.empty()) {
    std::cerr << "utest_report: the earlier results are now in " << printable_line(earlier.string())
              << '\n';
  }
  const Results& results = merged.results;
  for (const RunRecord& run : results.runs)
    out.append(json_line(run));
  for (const DeviceRecord& device : results.devices())
    out.append(json_line(device));
  for (const TestRecord& test : results.tests())
    out.append(json_line(test));
  out.append(json_line(results.end), OutFolder::Durability::now);
  for (const auto& [path, source] : merged.attachments) {
    fs::create_directories((folder / path).parent_path());
    fs::copy_file(source, folder / path);
  }
  write_documents(results, folder);
}

}  // namespace utest
