#include "utest/test.hpp"

#include <algorithm>

#include "utest/harness/evidence.hpp"
#include "utest/harness/execution.hpp"
#include "utest/harness/failure_pictures.hpp"

namespace utest {

const std::string& Test::name() const {
  return execution_->info().name;
}

Level Test::level() const {
  return execution_->settings().level;
}

Device& Test::device() const {
  return execution_->device();
}

Random& Test::random() {
  return execution_->random();
}

void Test::require(const Requirement& requirement) const {
  utest::require(capabilities(), {requirement});
}

void Test::require_online_compiler() const {
  require(needs::compiler());
  if (!execution_->settings().programs.empty()) throw Skip("needs an online compiler");
}

void Test::subcase(std::string_view key, std::string_view value,
                   const std::function<void()>& body) {
  execution_->run_subcase(key, value, body);
}

cl::Kernel Test::kernel(std::string_view file, const std::string& name, std::string options) const {
  return {device().build(load_source(file, std::move(options))), name.c_str()};
}

Image Test::output_image(const ImageShape& shape) const {
  return {device(), Role::output, shape};
}

cl::Event Test::run(const cl::Kernel& kernel, const Range& range,
                    std::initializer_list<Argument> arguments) const {
  return launch(device(), queue(), kernel, range, arguments);
}

bool Test::record(std::optional<Finding> finding, std::size_t checks, Location where) {
  execution_->count_checks(checks);
  if (!finding && evidence::listener != nullptr) evidence::listener->verdict(nullptr);
  if (!finding) return true;
  finding->file = where.file;
  finding->line = where.line;
  execution_->report(std::move(*finding));
  return false;
}

bool Test::expect(bool condition, std::string_view claim, const std::vector<NamedValue>& values,
                  Location where) {
  if (condition) return record(std::nullopt, 1, where);
  return record(Finding{.subject = std::string(claim), .inputs = values}, 1, where);
}

bool Test::expect_equal(Numbers actual, Numbers expected, const Subject& subject, Location where) {
  if (record(compare_exact(actual, expected, subject), actual.size(), where)) return true;
  if (execution_->has_one_finding()) attach_pictures(*this, actual, expected, subject);
  return false;
}

bool Test::expect_near(Numbers actual, Numbers expected, const Tolerance& tolerance,
                       const Subject& subject, Location where) {
  if (record(compare_near(actual, expected, tolerance, subject), actual.size(), where)) return true;
  if (execution_->has_one_finding()) attach_pictures(*this, actual, expected, subject, tolerance);
  return false;
}

bool Test::expect_text(std::string_view actual, std::string_view expected, std::string_view subject,
                       Location where) {
  if (actual == expected) return record(std::nullopt, 1, where);
  return record(Finding{.kind = FindingKind::wrong_value,
                        .subject = std::string(subject),
                        .allowed = {Value::of(std::string(expected))},
                        .actual = Value::of(std::string(actual)),
                        .wrong = 1,
                        .total = 1},
                1, where);
}

bool Test::expect_status(cl_int actual, const std::vector<cl_int>& allowed, std::string_view call,
                         Location where) {
  if (std::ranges::count(allowed, actual) != 0) {
    if (evidence::listener != nullptr) evidence::listener->right_status(call, actual, allowed);
    return record(std::nullopt, 1, where);
  }
  Finding finding{.kind = FindingKind::wrong_status,
                  .subject = std::string(call),
                  .actual = status_value(actual)};
  for (const cl_int status : allowed)
    finding.allowed.push_back(status_value(status));
  return record(std::move(finding), 1, where);
}

void Test::progress(double fraction_done) {
  execution_->report_progress(fraction_done);
}

std::chrono::duration<double> Test::deadline(std::chrono::duration<double> usual) const {
  const double timeout = execution_->settings().timeout_seconds;
  if (timeout == 0) return std::chrono::hours(24 * 365);
  return usual * (timeout / default_timeout_seconds);
}

void Test::note(std::string text) {
  execution_->send(Note{std::move(text)});
}

void Test::measure(std::string name, double value, std::string unit) {
  execution_->send(Measurement{std::move(name), value, std::move(unit)});
}

void Test::report_worst_error(WorstError worst) {
  execution_->send(std::move(worst));
}

const std::vector<std::string>& Test::given_inputs() const {
  return execution_->settings().inputs;
}

void Test::attach(std::string file_name, Bytes content) {
  execution_->send(Attachment{std::move(file_name), std::move(content)});
}

void Test::retire_worker() {
  execution_->set_aftermath(Aftermath::retire);
}

void Test::expect_clean_exit() {
  execution_->count_checks(1);
  execution_->set_aftermath(Aftermath::check_exit);
}

}  // namespace utest
