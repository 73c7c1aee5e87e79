#include "utest/runner/supervisor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>

#include "utest/harness/features.hpp"
#include "utest/harness/kernel_files.hpp"
#include "utest/harness/scratch_folder.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"
#include "utest/runner/campaign.hpp"
#include "utest/runner/device_listing.hpp"
#include "utest/runner/device_run.hpp"
#include "utest/runner/in_process.hpp"
#include "utest/runner/interruption.hpp"
#include "utest/runner/records.hpp"

namespace utest {
namespace {

/// The devices that a run may use, and the folder that their drivers write to.
class Machine {
 public:
  Machine(const Options& options, Journal& journal) {
    if (!options.in_process) interruption::catch_signals();
    const std::vector<Driver> drivers = drivers_to_test(options.icds);
    const LoadRequest request{drivers.front(), scratch_.path(), options.piglit_paths,
                              options.keep_cache};
    found = options.in_process && drivers.size() == 1
                ? discover_in_process(request)
                : discover(drivers, request, options.settings.timeout_seconds);

    for (const std::string& text : found.notices)
      journal.notice(text);
    if (found.devices.empty() && !found.problems.empty()) {
      throw SetupError(fmt::format("{}", fmt::join(found.problems, "\n")));
    }
    for (const std::string& text : found.problems)
      journal.problem(text);
    number_devices(found.devices);
    selected = select_devices(found.devices, options.devices);
  }

  /// An idle worker would hold memory, and on some systems the device, while others run.
  void keep_only_worker_of(const ListedDevice& device) {
    for (FoundDriver& driver : found.drivers) {
      if (&driver != &found.drivers[device.driver]) driver.worker.reset();
    }
  }

 private:
  ScratchFolder scratch_;  // Declared first, so that it outlives the workers.

 public:
  Discovery found;
  std::vector<ListedDevice> selected;
};

std::vector<std::string> missing_features(const ListedDevice& device, const Options& options) {
  std::vector<std::string> missing;
  for (const std::string& given : options.required_features) {
    const std::string name(trimmed(given));
    if (!has_feature(device.capabilities, name)) missing.push_back(name);
  }
  return missing;
}

/// Leaves out, as a problem, each device that lacks what --require names.
void drop_unfit_devices(std::vector<ListedDevice>& devices, const Options& options,
                        Journal& journal) {
  std::vector<std::string> problems;
  std::erase_if(devices, [&](const ListedDevice& device) {
    const std::vector<std::string> missing = missing_features(device, options);
    if (missing.empty()) return false;
    problems.push_back(
        fmt::format("{} lacks {}, which --require asks for. --list-devices -v prints what it has",
                    device.id, fmt::join(missing, " and ")));
    return true;
  });
  if (devices.empty()) throw SetupError(fmt::format("{}", fmt::join(problems, "\n")));
  for (const std::string& text : problems)
    journal.problem(text);
}

void require_one_device(std::string_view option, bool is_given,
                        const std::vector<ListedDevice>& devices) {
  if (!is_given || devices.size() == 1) return;
  throw SetupError(fmt::format("{} is for one device. Choose it with --device:\n{}", option,
                               device_choices(devices)));
}

}  // namespace

ExitStatus list_tests(const Options& options) {
  const TestList selected = select_tests(Catalog::registered(), options.selection);
  std::string text;
  for (const TestCase* test : tests_of_shard(selected, options.selection.shard)) {
    text += test->info.name + '\n';
  }
  std::cout << text;
  return exit_success;
}

ExitStatus list_devices(const Options& options) {
  Journal journal(options);
  Machine machine(options, journal);
  const std::size_t count = machine.selected.size();
  drop_unfit_devices(machine.selected, options, journal);
  std::cout << device_listing(machine.found, machine.selected, options.verbose);
  const bool as_asked = machine.found.problems.empty() && machine.selected.size() == count;
  return as_asked ? exit_success : exit_cannot_run;
}

ExitStatus run_tests(const Options& options) {
  const TestList selected = select_tests(Catalog::registered(), options.selection);
  const TestList tests = tests_of_shard(selected, options.selection.shard);
  if (options.duration_seconds != 0 && std::ranges::none_of(selected, is_fuzz_test))
    throw SetupError("--duration is for the fuzz group. Name it: utest_run fuzz --duration 8h");
  Journal journal(options);
  if (const auto folder = kernel_override_folder()) {
    journal.notice(fmt::format("kernels in {} replace the built-in ones", folder->string()));
  }

  Machine machine(options, journal);
  drop_unfit_devices(machine.selected, options, journal);
  const TestSettings& settings = options.settings;
  require_one_device("--in-process", options.in_process, machine.selected);
  require_one_device("--programs", !settings.programs.empty(), machine.selected);
  require_one_device("--export-programs", !settings.export_programs.empty(), machine.selected);
  if (!settings.export_programs.empty())
    std::filesystem::create_directories(settings.export_programs);
  machine.keep_only_worker_of(machine.selected.front());
  std::vector<DeviceRecord> records;
  for (const ListedDevice& device : machine.selected) {
    DeviceRecord& record = records.emplace_back(machine.found.record_of(device));
    record.untested_extensions = untested_extensions(record, Catalog::registered());
  }

  journal.begin_run(record_of(options, selected, records), records);
  try {
    const auto run = options.in_process ? run_in_process : run_on_device;
    for (std::size_t i = 0; i < records.size() && !journal.should_stop(); ++i) {
      const ListedDevice& device = machine.selected[i];
      const Agenda agenda = journal.begin_device(records[i], tests);
      run(machine.found.drivers[device.driver], device, agenda, options, journal);
    }
  } catch (const Cancelled&) {
    journal.notice("interrupted");
  } catch (const std::exception& error) {
    journal.problem(error.what());
  }
  return journal.end_run();
}

}  // namespace utest
