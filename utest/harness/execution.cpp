#include "utest/harness/execution.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "utest/harness/build.hpp"
#include "utest/harness/evidence.hpp"
#include "utest/harness/kernel_files.hpp"
#include "utest/harness/offline_programs.hpp"
#include "utest/test.hpp"

namespace utest {
namespace {

bool is_lack_of_resources(cl_int status) {
  return status == CL_OUT_OF_RESOURCES || status == CL_OUT_OF_HOST_MEMORY ||
         status == CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

/// Wrong values leave the process sound. After these, later tests could fail for no fault of
/// theirs.
bool taints_process(FindingKind kind) {
  return kind == FindingKind::guard_damaged || kind == FindingKind::api_error ||
         kind == FindingKind::out_of_resources;
}

}  // namespace

Finding finding_for_current_exception() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure.finding();
  } catch (const cl::Error& error) {
    return {.kind = is_lack_of_resources(error.err()) ? FindingKind::out_of_resources
                                                      : FindingKind::api_error,
            .subject = error.what(),
            .actual = status_value(error.err())};
  } catch (const std::bad_alloc&) {
    return {.kind = FindingKind::out_of_resources, .subject = "an allocation on the host"};
  } catch (const std::exception& error) {
    return {.kind = FindingKind::exception, .detail = error.what()};
  } catch (...) {
    return {.kind = FindingKind::exception, .detail = "It is not a std::exception."};
  }
}

void run_test(const TestCase& test, Device& device, const TestSettings& settings,
              const EventSink& sink) {
  bool failed = false;
  const EventSink watching_sink = [&](TestEvent event) {
    failed = failed || std::holds_alternative<Finding>(event);
    sink(std::move(event));
  };
  Completion total;
  while (total.repetitions < settings.repeat && !failed && total.skip_reason.empty()) {
    Completion last = Execution(test, device, settings, watching_sink).run();
    last.checks += total.checks;
    last.repetitions = total.repetitions + 1;
    total = last;
  }
  sink(total);
}

Execution::Execution(const TestCase& test, Device& device, const TestSettings& settings,
                     const EventSink& sink)
    : test_(test), device_(device), settings_(settings), sink_(sink) {
  set_kernel_origin(test.where.origin);
  device_.set_safeguards(true);
  device_.set_builder(offline_builder(settings));
  device_.on_progress([this] { report_progress(std::nullopt); });
}

Execution::~Execution() {
  device_.on_progress(nullptr);
}

Completion Execution::run() {
  if (settings_.repeat > 1) send(Progress{});
  Test test(*this);
  const std::optional<std::string> skip_reason = attempt([&] {
    if (!settings_.inputs.empty() && !info().takes_input) throw Misfit("takes no --input");
    require(device_.capabilities(), info().needs);
    test_.body(test);
  });
  // What a test left in the queue must not run, or fail, on the next one's account.
  attempt([&] { device_.finish(); });

  Completion completion;
  if (skip_reason) {
    completion.skip_reason = *skip_reason;
  } else if (filters_met_.empty() && !settings_.subcases.empty()) {
    completion.skip_reason = fmt::format("has no subcase {}", fmt::join(settings_.subcases, " "));
    is_misfit_ = true;
  } else if (checks_ == 0 && !skipped_subcase_reason_.empty()) {
    completion.skip_reason = skipped_subcase_reason_;
  } else if (checks_ == 0 && findings_ == 0) {
    report({.kind = FindingKind::no_checks});
  }
  completion.is_misfit = is_misfit_;
  completion.checks = checks_;
  completion.aftermath = aftermath_;
  return completion;
}

void Execution::run_subcase(std::string_view key, std::string_view value,
                            const std::function<void()>& body) {
  const std::string label = fmt::format("{}={}", key, value);
  if (!is_selected(key, label)) return;
  if (std::ranges::count(settings_.subcases, label) != 0) filters_met_.insert(label);

  const std::string outer_labels = labels_;
  const std::optional<Random> outer_random = std::exchange(random_, std::nullopt);
  labels_ = outer_labels.empty() ? label : outer_labels + " " + label;
  send(SubcaseChange{labels_});
  if (const std::optional<std::string> reason = attempt(body)) {
    skipped_subcase_reason_ = *reason;
    send(Note{fmt::format("skipped {}: {}", labels_, *reason)});
  }
  labels_ = outer_labels;
  random_ = outer_random;
  send(SubcaseChange{labels_});
}

/// A filter applies to the subcases with its key, at any depth, and leaves the others alone.
bool Execution::is_selected(std::string_view key, const std::string& label) const {
  const std::string prefix = fmt::format("{}=", key);
  const auto has_key = [&](const std::string& filter) { return filter.starts_with(prefix); };
  return std::ranges::none_of(settings_.subcases, has_key) ||
         std::ranges::count(settings_.subcases, label) != 0;
}

std::optional<std::string> Execution::attempt(const std::function<void()>& body) {
  try {
    body();
  } catch (const Misfit& misfit) {
    is_misfit_ = true;
    return misfit.what();
  } catch (const Skip& skip) {
    return skip.what();
  } catch (const BuildFailure& failure) {
    const std::string& text = failure.source_text();
    send(Attachment{"source.cl", Bytes(text.begin(), text.end())});
    report(failure.finding());
  } catch (...) {
    report(finding_for_current_exception());
  }
  return std::nullopt;
}

Random& Execution::random() {
  if (!random_) {
    random_.emplace(settings_.seed,
                    fmt::format("{} {} {}", name_of(settings_.level), info().name, labels_));
  }
  return *random_;
}

void Execution::report(Finding finding) {
  constexpr std::size_t max_similar_findings = 100;
  const std::scoped_lock lock(mutex_);
  finding.subcase = labels_;
  if (taints_process(finding.kind)) aftermath_ = Aftermath::retire;
  // A check in a loop may fail a million times. Past the cap, only what is new is worth sending.
  const bool is_new = kinds_reported_.emplace(labels_, finding.kind).second;
  if (++findings_ > max_similar_findings && !is_new) return;
  if (evidence::listener != nullptr) evidence::listener->verdict(&finding);
  sink_(std::move(finding));
}

void Execution::report_progress(std::optional<double> fraction_done) {
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (now - last_progress_ < std::chrono::milliseconds(50)) return;
  last_progress_ = now;
  sink_(Progress{fraction_done});
}

void Execution::send(TestEvent event) {
  const std::scoped_lock lock(mutex_);
  sink_(std::move(event));
}

void Execution::set_aftermath(Aftermath aftermath) {
  const std::scoped_lock lock(mutex_);
  aftermath_ = std::max(aftermath_, aftermath);
}

}  // namespace utest
