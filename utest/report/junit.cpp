// JUnit has no notion of a baseline, so news is a failure there, and a known failure is a skip.
#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "utest/harness/catalog.hpp"
#include "utest/report/documents.hpp"
#include "utest/report/explain.hpp"
#include "utest/report/printable.hpp"
#include "utest/report/summary.hpp"

namespace utest {
namespace {

struct Counts {
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t errors = 0;
  std::size_t skipped = 0;
  double seconds = 0;
};

void set(pugi::xml_node node, const char* attribute, std::string_view text) {
  node.append_attribute(attribute) = printable_line(text).c_str();
}

void set_seconds(pugi::xml_node node, double seconds) {
  set(node, "time", fmt::format("{:.3f}", seconds));
}

void set_counts(pugi::xml_node node, const Counts& counts) {
  node.append_attribute("tests") = counts.tests;
  node.append_attribute("failures") = counts.failures;
  node.append_attribute("errors") = counts.errors;
  set_seconds(node, counts.seconds);
}

std::string_view first_line(std::string_view text) {
  return text.substr(0, text.find('\n'));
}

void add_case(pugi::xml_node suite, const TestRecord& test, Counts& counts) {
  pugi::xml_node node = suite.append_child("testcase");
  // GitLab tells tests apart by class and name alone, and Jenkins makes a tree of the class's
  // parts.
  set(node, "classname", fmt::format("{}.{}", test.device, group_of(test.name)));
  set(node, "name", test.name);
  set_seconds(node, test.seconds);
  ++counts.tests;
  counts.seconds += test.seconds;

  if (is_news(test.verdict)) {
    const bool is_error = test.status == Status::crash || test.status == Status::timeout;
    ++(is_error ? counts.errors : counts.failures);
    pugi::xml_node problem = node.append_child(is_error ? "error" : "failure");
    set(problem, "type", name_of(test.verdict));
    set(problem, "message",
        is_failure(test.status) ? first_line(test.message) : describe(test.verdict));
    problem.text() = details_of(test).c_str();
  } else if (test.status != Status::pass) {
    ++counts.skipped;
    const bool is_known = test.verdict == Verdict::known_failure;
    set(node.append_child("skipped"), "message",
        is_known ? fmt::format("{}: {}", describe(test.verdict), test.baseline) : test.message);
    if (is_known) node.append_child("system-out").text() = details_of(test).c_str();
  } else if (!test.reproducer.empty()) {
    node.append_child("system-out").text() = details_of(test).c_str();
  }
}

void add_properties(pugi::xml_node suite, const Results& results, const DeviceRecord& device) {
  pugi::xml_node properties = suite.append_child("properties");
  const auto add = [&](std::string_view name, std::string_view value) {
    const pugi::xml_node property = properties.append_child("property");
    set(property, "name", name);
    set(property, "value", value);
  };
  add("platform", device.platform);
  add("device", device.name);
  add("driver", device.driver);
  add("library", device.library);
  add("build_id", device.build_id);
  const RunRecord& run = results.runs.back();
  add("commit", run.commit);
  add("level", run.level);
  add("seed", std::to_string(run.seed));
}

/// A server that reads only this file must not show a broken run as green.
void add_problems(pugi::xml_node root, const EndRecord& end, Counts& all) {
  std::string text;
  for (const std::string& problem : end.problems)
    text += indented(problem, "");
  if (text.empty() && !end.complete) text = "the run is incomplete";
  if (text.empty()) return;

  pugi::xml_node suite = root.append_child("testsuite");
  set(suite, "name", "utest_run");
  set_counts(suite, {.tests = 1, .errors = 1});
  pugi::xml_node node = suite.append_child("testcase");
  set(node, "classname", "utest_run");
  set(node, "name", "complete");
  const pugi::xml_node error = node.append_child("error");
  set(error, "message", first_line(text));
  error.text() = printable(text).c_str();
  ++all.tests;
  ++all.errors;
}

}  // namespace

std::string junit_xml(const Results& results) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  set(root, "name", "ocl-utest");
  Counts all;
  for (const DeviceRecord& device : results.devices()) {
    pugi::xml_node suite = root.append_child("testsuite");
    set(suite, "name", device.id);
    add_properties(suite, results, device);
    Counts counts;
    for (const TestRecord* test : results.tests_of(device.id))
      add_case(suite, *test, counts);
    set_counts(suite, counts);
    suite.append_attribute("skipped") = counts.skipped;
    all.tests += counts.tests;
    all.failures += counts.failures;
    all.errors += counts.errors;
    all.seconds += counts.seconds;
  }
  add_problems(root, results.end, all);
  set_counts(root, all);

  std::ostringstream text;
  document.save(text, " ");
  return std::move(text).str();
}

}  // namespace utest
