#include "utest/runner/reproduction.hpp"

#include "utest/harness/scratch_folder.hpp"
#include "utest/harness/text.hpp"
#include "utest/repro/reproducer.hpp"
#include "utest/runner/interruption.hpp"

namespace utest {
namespace {

/// The operands of the one call that a built-in's finding names.
std::vector<std::string> inputs_of(const Finding& finding) {
  constexpr std::string_view option = "--input=";
  std::vector<std::string> inputs;
  for (const std::string& word : split(finding.detail, " ")) {
    if (word.starts_with(option)) inputs.push_back(word.substr(option.size()));
  }
  return inputs;
}

/// From the smallest to the test as it ran. A fault may need the program that the test shares with
/// its batch, or its other subcases.
std::vector<TestSettings> ways_to_record(const TestSettings& usual, const TestCase& test,
                                         const std::optional<Finding>& telling) {
  TestSettings whole = usual;
  whole.export_programs.clear();
  TestSettings narrow = whole;
  narrow.recording.wants_smallest = true;
  if (!telling) {
    narrow.repeat = 1;
    narrow.recording.wants_passed_checks = true;
    return {narrow};
  }
  if (!telling->subcase.empty()) narrow.subcases = split(telling->subcase, " ");
  std::vector<TestSettings> ways{narrow, whole};
  if (test.info.takes_input && !inputs_of(*telling).empty()) {
    narrow.inputs = inputs_of(*telling);
    ways.insert(ways.begin(), narrow);
  }
  return ways;
}

repro::Background background_of(const Site& site, const TestCase& test, const std::string& subcase,
                                const Options& options) {
  const Driver& driver = site.driver.request.driver;
  repro::Background background{
      .test = test.info.name,
      .rule = test.info.rule,
      .known_reason = site.journal.known_reason(test.info.name),
      .rerun = rerun_command(options, test.info.name, subcase, site.device.id),
      .device = site.journal.device_record(),
      .library = driver.named_by_user ? driver.library : "",
      .extensions = {},
      .timeout_seconds = site.settings.timeout_seconds};
  for (const Requirement& requirement : test.info.needs) {
    if (site.device.capabilities.extensions.contains(requirement.name))
      background.extensions.push_back(requirement.name);
    if (requirement.name == needs::images().name) background.needs_images = true;
  }
  return background;
}

}  // namespace

std::optional<Finding> telling_finding(const Outcome& outcome) {
  if (outcome.findings.empty()) return std::nullopt;
  const bool is_fatal = outcome.findings.back().kind >= FindingKind::crash;
  return is_fatal ? outcome.findings.back() : outcome.findings.front();
}

std::vector<Attachment> reproduce(Site& site, Lane& lane, const TestCase& test,
                                  const std::optional<Finding>& telling, const Options& options,
                                  const ErrandRequest* replay) {
  const auto on_wait = [&] {
    if (site.abandoned || interruption::requested()) throw Cancelled();
    site.journal.test_running(test.info.name, std::nullopt);
  };
  std::vector<TestSettings> ways = ways_to_record(site.settings, test, telling);
  if (replay != nullptr) {
    ways.resize(1);
    ways[0].subcases.clear();
    ways[0].inputs = replay->arguments;
  }
  for (TestSettings& settings : ways) {
    const ScratchFolder folder;
    settings.recording.folder = folder.path();
    const Outcome outcome =
        lane.record(replay != nullptr ? *find_errand(replay->name) : test, settings);
    if (telling && !outcome.has(telling->kind) && &settings != &ways.back()) continue;
    const std::string subcase = telling ? telling->subcase : "";
    return repro::reproducer_of(background_of(site, test, subcase, options), folder.path(), outcome,
                                on_wait);
  }
  return {};
}

}  // namespace utest
