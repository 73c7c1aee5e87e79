#include "tools/mutate/survey.hpp"

#include <fmt/format.h>

#include <chrono>
#include <iostream>

#include "tools/layer/trace.hpp"
#include "utest/harness/input_file.hpp"
#include "utest/harness/output_file.hpp"
#include "utest/harness/setup_error.hpp"
#include "utest/harness/text.hpp"
#include "utest/report/printable.hpp"
#include "utest/report/results_file.hpp"

namespace utest::mutate {
namespace {

namespace fs = std::filesystem;
namespace trace = layer::trace;

/// Written last, so that a part without it is known to be unfinished.
constexpr const char* stamp_file_name = "stamp";

}  // namespace

Survey::Survey(const Suite& suite, fs::path folder) : suite_(suite), folder_(std::move(folder)) {
  fs::create_directories(folder_);
  const std::set<fs::path> parts(fs::directory_iterator(folder_), fs::directory_iterator{});
  for (const fs::path& part : parts) {
    if (fs::exists(part / stamp_file_name)) load(part);
  }
}

void Survey::extend(const Names& tests) {
  if (tests.empty()) return;
  std::cerr << fmt::format("Surveying {} on {}\n", counted(tests.size(), "test"),
                           suite_.device().id);
  const fs::path part = new_part();
  suite_.survey(tests, part);
  complete(part);
}

void Survey::adopt(const fs::path& run) {
  if (!fs::exists(run / trace::file_name)) {
    throw SetupError(fmt::format("{} has no {}. Make the run with UTEST_FAULT_TRACE set to it",
                                 run.string(), trace::file_name));
  }
  const Results results = read_results(run / results_file_name).results;
  if (results.devices().size() != 1)
    throw SetupError(fmt::format("{} must be a run on one device", run.string()));
  if (results.find_device(suite_.device().id) == nullptr) return;
  const fs::path part = new_part();
  for (const fs::path name :
       {results_file_name.data(), trace::file_name, trace::programs_folder_name}) {
    fs::copy(run / name, part / name);
  }
  complete(part);
}

const SurveyedTest* Survey::find(const std::string& test) const {
  const auto found = tests_.find(test);
  return found == tests_.end() ? nullptr : &found->second;
}

fs::path Survey::new_part() const {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  fs::path part = folder_ / fmt::format("{:020}", now.count());
  fs::create_directory(part);
  return part;
}

void Survey::complete(const fs::path& part) {
  write_file(part / stamp_file_name, suite_.stamp());
  load(part);
}

void Survey::load(const fs::path& part) {
  const bool is_current = read_text_file(part / stamp_file_name) == suite_.stamp();
  const auto watched = std::make_shared<Keys>();
  const Results results = read_results(part / results_file_name).results;
  for (const TestRecord& test : results.tests())
    tests_[test.name] = {test.status, test.seconds, is_current, watched};

  for (const auto& [name, kind, text] : read_trace(part)) {
    if (kind == trace::watched) watched->insert(text);
    if (kind == trace::met && name.empty()) met_at_start_.insert(text);
    const auto test = tests_.find(name);
    if (test == tests_.end()) continue;
    if (kind == trace::met) test->second.conditions_met.insert(text);
    if (kind == trace::met_in_error) test->second.conditions_met_in_error.insert(text);
    if (kind == trace::called) test->second.functions.insert(text);
    if (kind != trace::used) continue;
    test->second.programs.insert(text);
    if (programs_.contains(text)) continue;
    const Bytes program = InputFile(part / trace::programs_folder_name / text).read_all(256);
    programs_[text].assign(program.begin(), program.end());
  }
}

}  // namespace utest::mutate
