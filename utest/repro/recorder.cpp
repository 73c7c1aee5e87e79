#include "utest/repro/recorder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <thread>
#include <utility>

#include "utest/opencl.hpp"
#include "utest/report/explain.hpp"
#include "utest/repro/backtrace.hpp"
#include "utest/repro/c_text.hpp"
#include "utest/repro/call.hpp"
#include "utest/repro/links.hpp"

namespace utest::repro {
namespace {

using evidence::Allowed;

/// The recorder's own questions to the driver are no part of the test.
thread_local bool is_inside_recorder = false;

void learn_device(Scene& scene, const Device& device) {
  scene.objects[reinterpret_cast<Word>(device.platform())] = {"platform", "platform"};
  scene.objects[reinterpret_cast<Word>(device.id())] = {"device", "device"};
  for (const cl_device_info name :
       {CL_DEVICE_MAX_MEM_ALLOC_SIZE, CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_DEVICE_IMAGE2D_MAX_WIDTH,
        CL_DEVICE_IMAGE2D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT,
        CL_DEVICE_IMAGE3D_MAX_DEPTH, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
        CL_DEVICE_IMAGE_MAX_ARRAY_SIZE}) {
    clGetDeviceInfo(device.id(), name, sizeof(Word), &scene.limits[name], nullptr);
  }
  if (!device.capabilities().extensions.contains("cl_khr_command_buffer")) return;
  std::vector<cl_name_version> extensions(1024);
  clGetDeviceInfo(device.id(), CL_DEVICE_EXTENSIONS_WITH_VERSION,
                  extensions.size() * sizeof(cl_name_version), extensions.data(), nullptr);
  for (const cl_name_version& extension : extensions) {
    if (extension.name == std::string_view("cl_khr_command_buffer"))
      scene.command_buffer_version = extension.version;
  }
}

class Recorder final : public door::Observer, public evidence::Listener {
 public:
  Recorder(const Recording& recording, const Device& device)
      : mode_(recording), scene_(recording.folder), trace_(recording.folder) {
    learn_device(scene_, device);
  }

  std::optional<std::size_t> before(std::string_view function,
                                    std::span<const Word> words) override {
    const std::scoped_lock lock(mutex_);
    if (is_inside_recorder || !trace_.is_open()) return std::nullopt;
    const bool is_passive = function.starts_with("clGet") || function.starts_with("clRe");
    if (!is_passive) {
      for (Step& step : scene_.host_writes())
        add(std::move(step));
    }
    Step step{.number = steps_.size(), .function = std::string(function)};
    if (function == mistaken_function_) {
      step.refusals = refusals_;
      mistaken_function_.clear();
    }
    if (std::this_thread::get_id() != main_thread_ && !is_passive) {
      if (!open_calls_.empty()) step.during = open_calls_.begin()->first;
      if (function != "clSetUserEventStatus") step.caveat = "the test calls from several threads";
    }
    const std::size_t number = step.number;
    const RecordedCall& call =
        open_calls_.try_emplace(number, scene_, std::move(step), words).first->second;
    if (call.step().purpose == Purpose::launch) pending_.reset();
    const bool gives_answers = is_passive || function.starts_with("clEnqueueRead") ||
                               call.step().purpose == Purpose::ordering;
    if (!gives_answers) recent_ = number;
    checks_since_call_ = 0;
    add(call.step());
    return number;
  }

  void after(std::size_t number, Word result) override {
    const std::scoped_lock lock(mutex_);
    RecordedCall& call = open_calls_.at(number);
    is_inside_recorder = true;
    call.finish(result);
    is_inside_recorder = false;
    steps_[number] = call.step();
    trace_.write(call.step());
    open_calls_.erase(number);
  }

  [[nodiscard]] bool wants_smallest() const override { return mode_.wants_smallest; }

  void verdict(const Finding* finding) override {
    const std::scoped_lock lock(mutex_);
    const std::optional<Check> described = std::exchange(pending_, std::nullopt);
    if (finding == nullptr) {
      ++checks_since_call_;
      const bool is_linked = std::exchange(is_pass_linked_, false);
      if (!is_linked && !std::exchange(has_unlinked_pass_, true)) trace_.write(Check{});
      return;
    }
    Check check = described ? *described : check_for(*finding).value_or(Check{});
    check.failure = explain({finding, 1});
    if (check.judged == Judged::nothing) {
      check.position = steps_.size();
      if (trace_.is_open()) check.failure += where_to_look(*finding);
    }
    trace_.write(check);
  }

  void compared(Numbers actual, Numbers expected, std::optional<std::size_t> wrong) override {
    if (wrong)
      return describe([&](Linker linker) { return linker.array(actual, expected, wrong); });
    const std::scoped_lock lock(mutex_);
    if (mode_.wants_passed_checks) add_passed(linker().array(actual, expected, wrong));
  }

  void right_status(std::string_view call, int status, const std::vector<int>& allowed) override {
    const std::scoped_lock lock(mutex_);
    if (mode_.wants_passed_checks && call.starts_with("cl"))
      add_passed(status_check(call, status, allowed));
  }

  void wrong_element(std::span<const std::byte> array, std::size_t offset, const Value& actual,
                     const Allowed& allowed) override {
    describe([&](Linker linker) { return linker.element(array, offset, actual, allowed); });
  }
  void wrong_in_last_read(std::size_t offset, const Value& actual,
                          const Allowed& allowed) override {
    describe([&](Linker linker) { return linker.in_last_read(offset, actual, allowed); });
  }
  void wrong_value(const Value& actual, const Allowed& allowed) override {
    // A loop of assertions mostly goes through an array from its start.
    describe([&](Linker linker) { return linker.value(actual, allowed, checks_since_call_); });
  }
  void wrong_order(const Value& first, const Value& second) override {
    describe([&](Linker linker) { return linker.order(first, second); });
  }

  void wrong_output(std::string_view actual, std::string_view usual) override {
    const std::scoped_lock lock(mutex_);
    pending_ = {.judged = Judged::output,
                .position = steps_.size(),
                .step = capture_start_,
                .statement = fmt::format("expect_text({}, RECORDED({}), {});", capture_,
                                         string_literal(actual), string_literal(usual)),
                .uses = {capture_}};
  }

  void wrong_result(std::string_view function) override {
    const std::scoped_lock lock(mutex_);
    pending_ = Check{};
    const Step* step = latest([&](const Step& step) { return step.function == function; });
    if (step == nullptr) return;
    Strings results;
    for (const std::string& name : step->makes) {
      if (step->assignment.ends_with(name + " = "))
        results.push_back(fmt::format("{} != NULL", name));
    }
    if (results.empty()) return;
    pending_ = {.judged = Judged::status,
                .position = step->number + 1,
                .step = step->number,
                .statement = fmt::format("expect_no_result({});", fmt::join(results, " || "))};
  }

  void unlinked() override {
    const std::scoped_lock lock(mutex_);
    pending_ = Check{};
  }

  void mistake_follows(std::string_view function, const std::vector<int>& allowed) override {
    const std::scoped_lock lock(mutex_);
    mistaken_function_ = function;
    refusals_ = allowed;
  }

  void callbacks_seen(std::span<void* const> user_data, std::size_t calls, int status) override {
    const std::scoped_lock lock(mutex_);
    Output output{.step = steps_.size(), .depends_on_order = true};
    for (void* data : user_data) {
      const auto known = scene_.callbacks.find(reinterpret_cast<Word>(data));
      if (known != scene_.callbacks.end()) output.variables.push_back(known->second);
    }
    if (output.variables.size() != 1) return;
    output.position = steps_.size();
    const auto add_member = [&](const char* member, const Value& value) {
      output.pointer = fmt::format("&awaited(&{})->{}", output.variables[0], member);
      output.content = peek(reinterpret_cast<Word>(&value.bits), output.size = value.type.size);
      scene_.add(output);
    };
    add_member("calls", Value::of(calls));
    if (calls == 1) add_member("status", Value::of(status));
  }

  void paused() override {
    const std::scoped_lock lock(mutex_);
    const Step* last = latest([](const Step& step) { return step.purpose != Purpose::query; });
    const Strings pause{"pause_briefly();"};
    if (last == nullptr || last->setup != pause)
      add({.purpose = Purpose::ordering, .setup = pause});
  }

  void polled_until_ended(const void* event) override {
    const std::scoped_lock lock(mutex_);
    const Object* object = scene_.object(reinterpret_cast<Word>(event));
    if (object == nullptr) return;
    add({.setup = {fmt::format("poll_until_ended({});", object->name)},
         .uses = {object->name},
         .changes = {object->name}});
    scene_.note_wait();
  }

  void capture_begins() override {
    const std::scoped_lock lock(mutex_);
    capture_ = scene_.new_name("printed");
    capture_start_ = steps_.size();
    add({.setup = {"begin_capture();"}, .changes = {capture_}});
  }

  void capture_ends() override {
    const std::scoped_lock lock(mutex_);
    add({.setup = {fmt::format("const char *{} = end_capture();", capture_)},
         .display = fmt::format("fputs({}, stdout);", capture_),
         .makes = {capture_}});
  }

 private:
  void add(Step step) {
    if (steps_.size() >= max_recorded_steps || scene_.is_full()) trace_.cut_short();
    step.number = steps_.size();
    trace_.write(step);
    steps_.push_back(std::move(step));
  }

  void add_passed(const std::optional<Check>& check) {
    is_pass_linked_ = check.has_value();
    if (check) trace_.write(*check);
  }

  Linker linker() { return {scene_, steps_.size(), recent_}; }

  void describe(const std::function<std::optional<Check>(Linker)>& link) {
    const std::scoped_lock lock(mutex_);
    if (trace_.is_open()) pending_ = link(linker()).value_or(Check{});
  }

  [[nodiscard]] const Step* latest(const std::function<bool(const Step&)>& is_meant) const {
    const auto found = std::find_if(steps_.rbegin(), steps_.rend(), is_meant);
    return found == steps_.rend() ? nullptr : &*found;
  }

  /// `call` starts with the function's name, or is empty for the last call that gave this error.
  std::optional<Check> status_check(std::string_view call, int status,
                                    const std::vector<int>& allowed) {
    const std::string_view function = call.substr(0, call.find_first_of(" ,"));
    const Step* step = latest([&](const Step& step) {
      return step.status == status && (step.function == function || call.empty());
    });
    if (step == nullptr) return std::nullopt;
    return Check{.judged = Judged::status,
                 .position = step->number + 1,
                 .step = step->number,
                 .statement = fmt::format("expect_status(\"{}\", {});", step->function,
                                          status_expectation(status, allowed))};
  }

  /// A line for each of the finding's numbers that is among the driver's recent answers.
  std::string where_to_look(const Finding& finding) {
    const Linker answers = linker();
    std::string lines;
    for (const NamedValue& number :
         finding.actual ? std::vector<NamedValue>{{"actual", *finding.actual}} : finding.inputs) {
      const Strings places = answers.sightings(number.value);
      if (!places.empty())
        lines +=
            fmt::format("  the value of '{}' is in {}\n", number.name, fmt::join(places, ", "));
    }
    return lines;
  }

  /// For a finding that no check has described.
  std::optional<Check> check_for(const Finding& finding) {
    if (!finding.actual || !trace_.is_open()) return std::nullopt;
    const Value& actual = *finding.actual;
    if (actual.type.kind == ValueType::Kind::text) {
      if (finding.allowed.size() != 1) return std::nullopt;
      return linker().text(actual.text, finding.allowed[0].text);
    }
    Allowed allowed{.is_complete = finding.kind != FindingKind::wrong_value};
    std::vector<int> codes;
    for (const Value& value : finding.allowed) {
      if (value.type != actual.type) return std::nullopt;
      allowed.spans.push_back({value, value});
      codes.push_back(static_cast<int>(value.as_signed()));
    }
    if (finding.kind == FindingKind::wrong_value) return linker().value(actual, allowed);

    if (codes.empty()) {
      codes = {CL_SUCCESS};
      allowed = evidence::exactly(Value::of(cl_int{CL_SUCCESS}));
    }
    const auto status = static_cast<int>(actual.as_signed());
    if (std::optional<Check> check = status_check(finding.subject, status, codes)) return check;
    // An event's or a binary's status is an answer, and not what a call returns.
    if (std::optional<Check> check = linker().value(actual, allowed)) return check;
    return status == CL_SUCCESS ? std::nullopt : status_check("", status, codes);
  }

  std::recursive_mutex mutex_;
  const std::thread::id main_thread_ = std::this_thread::get_id();
  Recording mode_;
  Scene scene_;
  TraceWriter trace_;
  std::vector<Step> steps_;
  std::map<std::size_t, RecordedCall> open_calls_;
  std::size_t recent_ = 0;  ///< The last step that may have changed what queries answer.
  std::size_t checks_since_call_ = 0;
  std::optional<Check> pending_;  ///< For the next finding.
  bool is_pass_linked_ = false;
  bool has_unlinked_pass_ = false;
  std::string mistaken_function_;
  std::vector<int> refusals_;
  std::string capture_;
  std::size_t capture_start_ = 0;
};

}  // namespace

void start_recording(const Recording& recording, const Device& device) {
  // Never freed: a driver's threads may call back while the process ends.
  static auto* const recorder = new Recorder(recording, device);
  evidence::listener = recorder;
  door::set_observer(recorder);
  write_backtrace_on_crash(std::filesystem::path(recording.folder) / backtrace_file_name);
}

}  // namespace utest::repro
