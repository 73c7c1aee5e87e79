// Creating contexts, and asking what they hold.
#include <algorithm>

#include "utest/suites/api/platform/support.hpp"

namespace utest::platform {
namespace {

using Notify = void(CL_CALLBACK*)(const char*, const void*, std::size_t, void*);
void CL_CALLBACK ignore_error(const char*, const void*, std::size_t, void*) {}
int some_user_data = 0;

/// The arguments that both creating calls take.
struct ContextCall : CreatingCall<cl::Context> {
  using CreatingCall::CreatingCall;

  cl::Context context(const char* call) {
    cl_int status = status_not_written;
    cl_context context = create(&status);
    need(!properties.empty() || status != CL_INVALID_PLATFORM, "a default platform");
    return created<cl::Context>(context, status, call);
  }
  void add_property(cl_context_properties name, cl_context_properties value) {
    properties.insert(properties.end() - 1, {name, value});
  }
  [[nodiscard]] const cl_context_properties* list() const {
    return properties.empty() ? nullptr : properties.data();
  }

  ContextProperties properties = platform_properties(t);
  Notify notify = nullptr;
  void* user_data = nullptr;
};

struct CreateContext : ContextCall {
  using ContextCall::ContextCall;
  static constexpr const char* function = "clCreateContext";
  cl_context create(cl_int* status) override {
    return clCreateContext(list(), count, devices, notify, user_data, status);
  }

  std::array<cl_device_id, 3> ids{t.device().id(), t.device().id(), t.device().id()};
  cl_uint count = 1;
  const cl_device_id* devices = ids.data();
};

struct CreateContextFromType : ContextCall {
  using ContextCall::ContextCall;
  static constexpr const char* function = "clCreateContextFromType";
  cl_context create(cl_int* status) override {
    // Without properties the context may come from any platform, not the one under test.
    need(!properties.empty() || all_platforms().size() == 1, "a single platform");
    return clCreateContextFromType(list(), type, notify, user_data, status);
  }

  cl_device_type type = device_value<cl_device_type>(t, CL_DEVICE_TYPE) & ~CL_DEVICE_TYPE_DEFAULT;
};

std::vector<cl_device_id> members_of(Test& t, const cl::Context& context) {
  std::vector<cl_device_id> members =
      query_array<cl_device_id>(t, UTEST_QUERY(clGetContextInfo, context(), CL_CONTEXT_DEVICES));
  const Query count = UTEST_QUERY(clGetContextInfo, context(), CL_CONTEXT_NUM_DEVICES);
  t.expect_equal(query_value<cl_uint>(t, count), members.size(), {"CL_CONTEXT_NUM_DEVICES"});
  return members;
}

void from_devices(Test& t, cl_uint copies) {
  CreateContext call(t);
  call.count = copies;
  const cl::Context context = call.context(call.function);
  t.expect(context() != t.context()(), "a new context has a handle of its own");
  expect_same_devices(t, members_of(t, context), {t.device().id()},
                      "CL_CONTEXT_DEVICES has the device once");
  expect_working_queue(t, context, new_queue(context, t.device().id()));
}

const Register from_device_test{
    {.name = "api.context.from_device", .rule = "A context holds the device that it was given."},
    [](Test& t) { from_devices(t, 1); }};

const Register duplicates_test{{.name = "api.context.duplicate_devices",
                                .rule = "Duplicates in the list of devices are ignored."},
                               [](Test& t) { from_devices(t, 3); }};

void from_type(Test& t, const DeviceType& type) {
  CreateContextFromType call(t);
  call.type = type.bits;
  const std::vector<cl_device_id> matching = devices_of_type(t, type.bits);
  if (matching.empty()) {
    expect_refusal(t, call.make(), {CL_DEVICE_NOT_FOUND}, call.function);
    return;
  }
  const auto is_available = [](cl_device_id device) {
    return device_value<cl_bool>(device, CL_DEVICE_AVAILABLE) == CL_TRUE;
  };
  if (std::ranges::none_of(matching, is_available)) {
    expect_refusal(t, call.make(), {CL_DEVICE_NOT_AVAILABLE}, call.function);
    return;
  }
  const cl::Context context = call.context(call.function);
  const std::vector<cl_device_id> members = members_of(t, context);
  t.expect(!members.empty(), "the context has a device");
  for (cl_device_id member : members) {
    t.expect(std::ranges::count(matching, member) == 1 && std::ranges::count(members, member) == 1,
             "the context has devices that clGetDeviceIDs gives for the type, each once");
    if (member == t.device().id()) expect_working_queue(t, context, new_queue(context, member));
  }
}

const Register from_type_tests{
    {.name = "api.context.from_type",
     .rule = "clCreateContextFromType takes devices of the type. If there is none, it returns NULL "
             "and CL_DEVICE_NOT_FOUND."},
    device_types(),
    from_type};

/// Valid uses of the arguments that both calls take.
struct Variant {
  const char* name;
  void (*change)(ContextCall&);
};

const std::vector<Variant> variants{
    {"platform", [](ContextCall&) {}},
    {"null_properties", [](ContextCall& c) { c.properties.clear(); }},
    {"user_sync_false",
     [](ContextCall& c) { c.add_property(CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE); }},
    {"user_sync_first",
     [](ContextCall& c) {
       c.properties.insert(c.properties.begin(), {CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE});
     }},
    {"callback", [](ContextCall& c) { c.notify = ignore_error; }},
    {"callback_with_user_data",
     [](ContextCall& c) {
       c.notify = ignore_error;
       c.user_data = &some_user_data;
     }},
};

template <class SomeCall>
void check_variant(Test& t, const Variant& variant) {
  SomeCall call(t);
  variant.change(call);
  const ContextProperties given = call.properties;
  const cl::Context context = call.context(call.function);
  std::ranges::fill(call.properties, 0);  // The context must have its own copy.

  const ContextProperties answer = query_array<cl_context_properties>(
      t, UTEST_QUERY(clGetContextInfo, context(), CL_CONTEXT_PROPERTIES));
  // Before OpenCL 3.0 a lone terminator could stand for no properties.
  if (given.empty() && answer == ContextProperties{0} && version_of(t) < Version{3, 0}) return;
  expect_list(t, answer, given, "CL_CONTEXT_PROPERTIES");
}

constexpr const char* properties_rule =
    "CL_CONTEXT_PROPERTIES repeats the list that was given, in its order, or is empty if there was "
    "none. A callback and its user data are optional.";

const Register device_variant_tests{
    {.name = "api.context.properties.from_device", .rule = properties_rule},
    variants,
    check_variant<CreateContext>};
const Register type_variant_tests{
    {.name = "api.context.properties.from_type", .rule = properties_rule},
    variants,
    check_variant<CreateContextFromType>};

template <class SomeCall>
void check_without_status(Test& t) {
  t.subcase("call", SomeCall::function, [&] {
    SomeCall call(t);
    const auto context = created<cl::Context>(call.create(nullptr), CL_SUCCESS, call.function);
    t.expect(!members_of(t, context).empty(), "the context has a device");
    call.add_property(unassigned_name, 1);
    t.expect(call.create(nullptr) == nullptr, "an unknown property gives no context");
  });
}

const Register without_status_test{
    {.name = "api.context.without_errcode",
     .rule = "errcode_ret may be NULL, whether the call succeeds or fails."},
    [](Test& t) {
      check_without_status<CreateContext>(t);
      check_without_status<CreateContextFromType>(t);
    }};

// Errors

template <class SomeCall>
std::vector<Mistake<SomeCall>> with_shared_mistakes(std::vector<Mistake<SomeCall>> own) {
  const auto add_user_sync = [](ContextCall& c) {
    c.add_property(CL_CONTEXT_INTEROP_USER_SYNC, CL_FALSE);
  };
  const std::vector<Mistake<SomeCall>> shared{
      {.name = "null_platform",
       .allowed = {CL_INVALID_PLATFORM, CL_INVALID_PROPERTY},
       .rule = "The value of CL_CONTEXT_PLATFORM must be a valid platform.",
       .make = [](ContextCall& c) { c.properties[1] = 0; }},
      {.name = "unknown_property",
       .allowed = {CL_INVALID_PROPERTY},
       .rule = "Each property must have a supported name.",
       .make = [](ContextCall& c) { c.add_property(unassigned_name, 1); }},
      {.name = "platform_twice",
       .allowed = {CL_INVALID_PROPERTY},
       .rule = "No property can be given twice.",
       .make = [](ContextCall& c) { c.add_property(CL_CONTEXT_PLATFORM, c.properties[1]); }},
      {.name = "user_sync_twice",
       .allowed = {CL_INVALID_PROPERTY},
       .rule = "No property can be given twice.",
       .make = add_user_sync,
       .prepare = add_user_sync},
      {.name = "user_sync_not_boolean",
       .allowed = {CL_INVALID_PROPERTY},
       .rule = "The value of CL_CONTEXT_INTEROP_USER_SYNC must be CL_TRUE or CL_FALSE.",
       .make = [](ContextCall& c) { c.properties[3] = -1; },
       .prepare = add_user_sync},
      {.name = "user_data_without_callback",
       .allowed = {CL_INVALID_VALUE},
       .rule = "If there is no callback, the user data must be NULL.",
       .make = [](ContextCall& c) { c.user_data = &some_user_data; }}};
  own.insert(own.end(), shared.begin(), shared.end());
  return own;
}

const RegisterMistakes<CreateContext> device_mistakes{
    {.name = "api.create_context", .function = CreateContext::function},
    with_shared_mistakes<CreateContext>({{.name = "null_devices",
                                          .allowed = {CL_INVALID_VALUE},
                                          .rule = "The list of devices cannot be NULL.",
                                          .make = [](CreateContext& c) { c.devices = nullptr; }},
                                         {.name = "zero_devices",
                                          .allowed = {CL_INVALID_VALUE},
                                          .rule = "The list of devices cannot be empty.",
                                          .make = [](CreateContext& c) { c.count = 0; }},
                                         {.name = "null_first_device",
                                          .allowed = {CL_INVALID_DEVICE},
                                          .rule = "Each device must be valid.",
                                          .make = [](CreateContext& c) { c.ids[0] = nullptr; }},
                                         {.name = "null_second_device",
                                          .allowed = {CL_INVALID_DEVICE},
                                          .rule = "Each device must be valid.",
                                          .make = [](CreateContext& c) {
                                            c.count = 2;
                                            c.ids[1] = nullptr;
                                          }}})};

const RegisterMistakes<CreateContextFromType> type_mistakes{
    {.name = "api.create_context_from_type", .function = CreateContextFromType::function},
    with_shared_mistakes<CreateContextFromType>(
        {{.name = "zero_type",
          .allowed = {CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND},
          .rule = "The device type must name at least one type.",
          .make = [](CreateContextFromType& c) { c.type = 0; }},
         {.name = "unknown_type",
          .allowed = {CL_INVALID_DEVICE_TYPE, CL_DEVICE_NOT_FOUND},
          .rule = "The device type must be made of the defined bits.",
          .make = [](CreateContextFromType& c) { c.type = unassigned_bit; }}})};

}  // namespace
}  // namespace utest::platform
