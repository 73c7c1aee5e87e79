// What devices, contexts, queues and samplers have in common: retain, release and a query function.
#include "utest/suites/api/platform/partition.hpp"

namespace utest::platform {
namespace {

/// A handle of any kind, so that one table can hold them all.
struct Handle {
  template <class Object>
  operator Object*() const {
    return static_cast<Object*>(pointer);
  }
  void* pointer = nullptr;
};

/// Holds one reference.
using Owner = std::shared_ptr<void>;

template <class Wrapper>
Owner own(Wrapper object) {
  const auto holder = std::make_shared<Wrapper>(std::move(object));
  return {holder, (*holder)()};
}

struct Kind {
  std::string noun;           ///< As in clRetain<noun>.
  std::string name_in_tests;  ///< As in api.retain_<name_in_tests>.
  cl_int invalid;
  cl_uint reference_count;
  Owner (*make)(Test&);
  cl_int (*retain)(Handle);
  cl_int (*release)(Handle);
  Query (*query)(Handle, cl_uint name);
  std::vector<Requirement> needs{};
};

const Kind devices{
    .noun = "Device",
    .name_in_tests = "device",
    .invalid = CL_INVALID_DEVICE,
    .reference_count = CL_DEVICE_REFERENCE_COUNT,
    .make = [](Test& t) { return own(cl::Device(t.device().id(), true)); },
    .retain = [](Handle h) { return clRetainDevice(h); },
    .release = [](Handle h) { return clReleaseDevice(h); },
    .query = [](Handle h, cl_uint name) { return UTEST_QUERY(clGetDeviceInfo, h, name); }};

const Kind contexts{
    .noun = "Context",
    .name_in_tests = "context",
    .invalid = CL_INVALID_CONTEXT,
    .reference_count = CL_CONTEXT_REFERENCE_COUNT,
    .make = [](Test& t) { return own(t.context()); },
    .retain = [](Handle h) { return clRetainContext(h); },
    .release = [](Handle h) { return clReleaseContext(h); },
    .query = [](Handle h, cl_uint name) { return UTEST_QUERY(clGetContextInfo, h, name); }};

const Kind queues{
    .noun = "CommandQueue",
    .name_in_tests = "command_queue",
    .invalid = CL_INVALID_COMMAND_QUEUE,
    .reference_count = CL_QUEUE_REFERENCE_COUNT,
    .make = [](Test& t) { return own(new_queue(t.context(), t.device().id())); },
    .retain = [](Handle h) { return clRetainCommandQueue(h); },
    .release = [](Handle h) { return clReleaseCommandQueue(h); },
    .query = [](Handle h, cl_uint name) { return UTEST_QUERY(clGetCommandQueueInfo, h, name); }};

const Kind samplers{
    .noun = "Sampler",
    .name_in_tests = "sampler",
    .invalid = CL_INVALID_SAMPLER,
    .reference_count = CL_SAMPLER_REFERENCE_COUNT,
    .make = [](Test& t) { return own(new_sampler(t.context())); },
    .retain = [](Handle h) { return clRetainSampler(h); },
    .release = [](Handle h) { return clReleaseSampler(h); },
    .query = [](Handle h, cl_uint name) { return UTEST_QUERY(clGetSamplerInfo, h, name); },
    .needs = {needs::images()}};

// Reference counts

/// A driver may hold references of its own, so only the changes of an idle object's count are sure.
void check_counting(Test& t, const Kind& kind, const Owner& object, cl_uint step) {
  const Handle handle{object.get()};
  const auto count = [&] {
    return query_value<cl_uint>(t, kind.query(handle, kind.reference_count));
  };
  const cl_uint start = count();
  t.expect(start >= 1, "the application's reference is counted");
  constexpr cl_uint extra = 3;
  for (cl_uint held = 1; held <= extra; ++held) {
    t.expect_status(kind.retain(handle), {CL_SUCCESS}, "clRetain" + kind.noun);
    if (!t.expect_equal(count(), start + held * step, {"the count after a retain"})) return;
  }
  for (cl_uint held = extra; held-- > 0;) {
    t.expect_status(kind.release(handle), {CL_SUCCESS}, "clRelease" + kind.noun);
    if (!t.expect_equal(count(), start + held * step, {"the count after a release"})) return;
  }
}

TestInfo counting_test(const std::string& object, std::vector<Requirement> needs = {}) {
  return {.name = "api." + object + ".reference_count",
          .rule = "A retain adds one to the reference count, and a release takes one away.",
          .needs = std::move(needs)};
}

const Register root_device_test{
    {.name = "api.device.reference_count",
     .rule = "Retaining or releasing a root device succeeds and leaves its count as it is."},
    [](Test& t) { check_counting(t, devices, devices.make(t), 0); }};
const Register sub_device_test{counting_test("sub_device"), [](Test& t) {
                                 std::vector<cl::Device> halves = two_sub_devices(t);
                                 check_counting(t, devices, own(std::move(halves.back())), 1);
                               }};
const Register context_test{counting_test("context"),
                            [](Test& t) { check_counting(t, contexts, own(new_context(t)), 1); }};
const Register queue_test{counting_test("queue"),
                          [](Test& t) { check_counting(t, queues, queues.make(t), 1); }};
const Register sampler_test{counting_test("sampler", samplers.needs),
                            [](Test& t) { check_counting(t, samplers, samplers.make(t), 1); }};

// Errors

enum class Function { retain, release, get_info };

struct ObjectCall : Call {
  ObjectCall(Test& test, const Kind& kind, Function function)
      : Call(test), kind(kind), function(function) {}

  Answer make() override {
    if (function == Function::get_info) {
      cl_uint value = 0;
      return {kind.query(handle, name).ask(sizeof value, &value, nullptr)};
    }
    if (function == Function::release) {
      if (handle.pointer != nullptr) check_call(kind.retain(handle), "the retain to be undone");
      return {kind.release(handle)};
    }
    const cl_int status = kind.retain(handle);
    if (status == CL_SUCCESS) kind.release(handle);
    return {status};
  }

  const Kind& kind;
  Function function;
  Owner object = kind.make(t);
  Handle handle{object.get()};
  cl_uint name = kind.reference_count;
};

void register_errors(const Kind& kind) {
  const auto add = [&](Function function, const std::string& test, const std::string& call,
                       const Mistake<ObjectCall>& mistake) {
    register_mistake(
        {.name = "api." + test, .function = call, .needs = kind.needs},
        [&kind, function](Test& t) { return std::make_unique<ObjectCall>(t, kind, function); },
        for_any_call(mistake), Location::here());
  };
  const std::string& object = kind.name_in_tests;
  const Mistake<ObjectCall> null_object{.name = "null_" + object,
                                        .allowed = {kind.invalid},
                                        .rule = "The object must be valid.",
                                        .make = [](ObjectCall& c) { c.handle = {}; }};
  add(Function::retain, "retain_" + object, "clRetain" + kind.noun, null_object);
  add(Function::release, "release_" + object, "clRelease" + kind.noun, null_object);

  const auto add_to_query = [&](const Mistake<ObjectCall>& mistake) {
    add(Function::get_info, "get_" + object + "_info", "clGet" + kind.noun + "Info", mistake);
  };
  add_to_query(null_object);
  add_to_query({.name = "unknown_name",
                .allowed = {CL_INVALID_VALUE},
                .rule = "The name must be one of the function's queries.",
                .make = [](ObjectCall& c) { c.name = unassigned_name; }});
  add_to_query({.name = "name_of_other_object",
                .allowed = {CL_INVALID_VALUE},
                .rule = "The name must be one of the function's queries.",
                .make = [](ObjectCall& c) { c.name = CL_MEM_REFERENCE_COUNT; }});
}

const RegisterLater error_tests{[] {
  for (const Kind* kind : {&devices, &contexts, &queues, &samplers})
    register_errors(*kind);
}};

}  // namespace
}  // namespace utest::platform
