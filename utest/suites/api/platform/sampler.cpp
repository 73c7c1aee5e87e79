// Sampler objects: their creation, their queries, and enough sampling to tell their modes apart.
#include <algorithm>
#include <cmath>

#include "utest/suites/api/platform/support.hpp"
#include "utest/waiting.hpp"

namespace utest::platform {
namespace {

using SamplerProperties = std::vector<cl_sampler_properties>;

/// The defaults are those of clCreateSamplerWithProperties.
struct Modes {
  cl_bool normalized = CL_TRUE;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP;
  cl_filter_mode filter = CL_FILTER_NEAREST;
};

struct SamplerCall : CreatingCall<cl::Sampler> {
  SamplerCall(Test& test, const char* function) : CreatingCall(test), function(function) {}

  cl::Sampler sampler() { return new_object(function); }
  /// Empty if the call passes none.
  [[nodiscard]] virtual SamplerProperties list() const { return {}; }

  const char* function;
  cl_context context = t.context()();
  Modes modes;
};

struct CreateSampler : SamplerCall {
  explicit CreateSampler(Test& test) : SamplerCall(test, "clCreateSampler") {}
  cl_sampler create(cl_int* status) override {
    return clCreateSampler(context, modes.normalized, modes.addressing, modes.filter, status);
  }
};

struct CreateSamplerWithProperties : SamplerCall {
  explicit CreateSamplerWithProperties(Test& test)
      : SamplerCall(test, "clCreateSamplerWithProperties") {}
  cl_sampler create(cl_int* status) override {
    passed = list();
    cl_sampler sampler =
        clCreateSamplerWithProperties(context, passed.empty() ? nullptr : passed.data(), status);
    std::ranges::fill(passed, 0);  // The sampler must have its own copy.
    return sampler;
  }
  [[nodiscard]] SamplerProperties list() const override {
    if (is_null) return {};
    SamplerProperties list;
    for (const cl_sampler_properties name : names)
      list.insert(list.end(), {name, value_of(name)});
    list.push_back(0);
    return list;
  }
  [[nodiscard]] cl_sampler_properties value_of(cl_sampler_properties name) const {
    if (name == CL_SAMPLER_ADDRESSING_MODE) return modes.addressing;
    return name == CL_SAMPLER_FILTER_MODE ? modes.filter : modes.normalized;
  }

  /// Not in the order of the specification's table, which a driver might fall back on.
  SamplerProperties names{CL_SAMPLER_FILTER_MODE, CL_SAMPLER_NORMALIZED_COORDS,
                          CL_SAMPLER_ADDRESSING_MODE};
  bool is_null = false;
  SamplerProperties passed;
};

void expect_queries(Test& t, const cl::Sampler& sampler, const Modes& modes,
                    const SamplerProperties& list) {
  const auto query = [&](cl_sampler_info name) {
    return UTEST_QUERY(clGetSamplerInfo, sampler(), name);
  };
  t.expect(query_value<cl_context>(t, query(CL_SAMPLER_CONTEXT)) == t.context()(),
           "CL_SAMPLER_CONTEXT is the sampler's context");
  t.expect_equal(query_value<cl_bool>(t, query(CL_SAMPLER_NORMALIZED_COORDS)), modes.normalized,
                 {"CL_SAMPLER_NORMALIZED_COORDS"});
  t.expect_equal(query_value<cl_addressing_mode>(t, query(CL_SAMPLER_ADDRESSING_MODE)),
                 modes.addressing, {"CL_SAMPLER_ADDRESSING_MODE"});
  t.expect_equal(query_value<cl_filter_mode>(t, query(CL_SAMPLER_FILTER_MODE)), modes.filter,
                 {"CL_SAMPLER_FILTER_MODE"});
  if (version_of(t) < Version{3, 0}) return;
  expect_list(t, query_array<cl_sampler_properties>(t, query(CL_SAMPLER_PROPERTIES)), list,
              "CL_SAMPLER_PROPERTIES");
}

// Sampling

constexpr std::array<float, 4> row_reds{0.2F, 0.4F, 1.0F, 0.8F};
/// All alike, and enough that a filter at y = 0.5 stays inside, normalized or not.
constexpr std::size_t rows = 4;

struct Addressing {
  const char* name;
  cl_addressing_mode mode;
  float red_outside;  ///< At the centre of the second pixel past the row's end.
};

constexpr Addressing addressings[] = {
    {"none", CL_ADDRESS_NONE, 0},
    {"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE, row_reds[3]},
    {"clamp", CL_ADDRESS_CLAMP, 0},
    {"repeat", CL_ADDRESS_REPEAT, row_reds[1]},
    {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT, row_reds[2]},
};

/// Three reads: at a pixel's centre, between two centres and outside the image.
struct Probe {
  Probe(Test& t, const Modes& modes)
      : kernel(t.kernel("api/platform/sampler_probe.cl", "sample_row")),
        image(t.input_image({{CL_RGBA, CL_UNORM_INT8}, row_reds.size(), rows}, pixels())),
        xs(t.input(coordinates(modes))),
        reds(t.output<float>(3)) {
    const float blend = 0.75F * row_reds[1] + 0.25F * row_reds[2];
    const float outside =
        std::ranges::find(addressings, modes.addressing, &Addressing::mode)->red_outside;
    expected = {row_reds[2], modes.filter == CL_FILTER_LINEAR ? blend : row_reds[1],
                modes.addressing == CL_ADDRESS_NONE ? row_reds[2] : outside};
  }

  static Bytes pixels() {
    Bytes bytes;
    for (std::size_t row = 0; row < rows; ++row) {
      for (const float red : row_reds)
        bytes.insert(bytes.end(), {static_cast<std::uint8_t>(std::lround(red * 255)), 0, 0, 255});
    }
    return bytes;
  }
  static std::array<float, 3> coordinates(const Modes& modes) {
    const float scale = modes.normalized == CL_TRUE ? 1.0F / row_reds.size() : 1.0F;
    const float last = modes.addressing == CL_ADDRESS_NONE ? 2.5F : 5.5F;
    return {2.5F * scale, 1.75F * scale, last * scale};
  }
  /// Filtering has no defined accuracy. The results of different modes lie 0.15 or more apart.
  void check(Test& t) const {
    t.expect_near(reds.read(), expected, absolute(0.06), {"the sampled values"});
  }

  cl::Kernel kernel;
  Image image;
  Buffer<float> xs;
  Buffer<float> reds;
  std::array<float, 3> expected{};
};

void expect_sampling(Test& t, const cl::Sampler& sampler, const Modes& modes) {
  Probe probe(t, modes);
  t.run(probe.kernel, {3}, {probe.image, sampler, probe.xs, probe.reds});
  probe.check(t);
}

// Creation

void check_creation(Test& t, SamplerCall& call) {
  const Modes& modes = call.modes;
  const bool repeats =
      modes.addressing == CL_ADDRESS_REPEAT || modes.addressing == CL_ADDRESS_MIRRORED_REPEAT;
  // Repeating has no meaning without normalized coordinates, so a driver may refuse it.
  const bool is_meaningful = modes.normalized == CL_TRUE || !repeats;
  if (const Answer answer = call.make(); !is_meaningful && answer.status != CL_SUCCESS) {
    expect_refusal(t, answer, {CL_INVALID_VALUE}, call.function);
    return;
  }
  const cl::Sampler sampler = call.sampler();
  expect_queries(t, sampler, modes, call.list());
  if (is_meaningful) expect_sampling(t, sampler, modes);
}

template <class SomeCall>
void every_combination(Test& t, const Addressing& addressing) {
  for (const cl_bool normalized : {CL_FALSE, CL_TRUE}) {
    t.subcase("normalized", normalized, [&] {
      for (const cl_filter_mode filter : {CL_FILTER_NEAREST, CL_FILTER_LINEAR}) {
        t.subcase("filter", filter == CL_FILTER_LINEAR ? "linear" : "nearest", [&] {
          SomeCall call(t);
          call.modes = {normalized, addressing.mode, filter};
          check_creation(t, call);
        });
      }
    });
  }
}

const std::vector<Requirement> images{needs::images()};
const std::vector<Requirement> images_and_2_0{needs::images(), needs::opencl(2, 0)};
constexpr const char* batch = "api.sampler";
constexpr const char* creation_rule =
    "A sampler has the modes that it was given, in its queries and when a kernel reads through it.";

const Register create_tests{
    {.name = "api.sampler.create", .rule = creation_rule, .needs = images, .batch = batch},
    addressings,
    every_combination<CreateSampler>};
const Register create_with_properties_tests{{.name = "api.sampler.create_with_properties",
                                             .rule = creation_rule,
                                             .needs = images_and_2_0,
                                             .batch = batch},
                                            addressings,
                                            every_combination<CreateSamplerWithProperties>};

struct PartialList {
  const char* name;
  SamplerProperties names{};
  Modes modes{};
  bool is_null = false;
};

const std::vector<PartialList> partial_lists{
    {.name = "null_list", .is_null = true},
    {.name = "empty_list"},
    {"only_normalized", {CL_SAMPLER_NORMALIZED_COORDS}, {.normalized = CL_FALSE}},
    {"only_addressing", {CL_SAMPLER_ADDRESSING_MODE}, {.addressing = CL_ADDRESS_REPEAT}},
    {"only_filter", {CL_SAMPLER_FILTER_MODE}, {.filter = CL_FILTER_LINEAR}},
};

void defaults(Test& t, const PartialList& row) {
  CreateSamplerWithProperties call(t);
  call.names = row.names;
  call.modes = row.modes;
  call.is_null = row.is_null;
  check_creation(t, call);
}

const Register default_tests{
    {.name = "api.sampler.defaults",
     .rule = "Unless told otherwise, a sampler has normalized coordinates, CL_ADDRESS_CLAMP and "
             "CL_FILTER_NEAREST. CL_SAMPLER_PROPERTIES repeats only what was given.",
     .needs = images_and_2_0,
     .batch = batch},
    partial_lists,
    defaults};

template <class SomeCall>
void check_without_status(Test& t) {
  SomeCall call(t);
  t.subcase("call", call.function, [&] {
    const auto sampler = created<cl::Sampler>(call.create(nullptr), CL_SUCCESS, call.function);
    expect_queries(t, sampler, call.modes, call.list());
    call.context = nullptr;
    t.expect(call.create(nullptr) == nullptr, "a NULL context gives no sampler");
  });
}

const Register without_status_test{
    {.name = "api.sampler.without_errcode",
     .rule = "errcode_ret may be NULL, whether the call succeeds or fails.",
     .needs = images},
    [](Test& t) {
      check_without_status<CreateSampler>(t);
      check_without_status<CreateSamplerWithProperties>(t);
    }};

void release_while_queued(Test& t) {
  CreateSampler call(t);
  call.modes = {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST};
  Probe probe(t, call.modes);
  cl::Sampler sampler = call.sampler();
  set_arguments(probe.kernel, {probe.image, sampler, probe.xs, probe.reds});
  probe.reds.before_launch();

  // No sampler may be released while a user event holds a command, so a backlog keeps it in use.
  constexpr int backlog = 200;
  Gate gate(t);
  const std::vector<cl::Event> held{gate.event()};
  cl::Event event;
  for (int i = 0; i < backlog; ++i)
    t.queue().enqueueNDRangeKernel(probe.kernel, {}, 3, {}, i == 0 ? &held : nullptr, &event);
  gate.open();
  sampler = cl::Sampler();
  // These have other modes, and would take over the memory of a sampler that was deleted too early.
  std::vector<cl::Sampler> successors(16);
  for (cl::Sampler& successor : successors)
    successor = new_sampler(t.context());
  wait_for({event});
  probe.check(t);
}

const Register release_test{
    {.name = "api.sampler.release_while_queued",
     .rule = "A released sampler stays until the commands that use it have finished.",
     .needs = images,
     .batch = batch},
    release_while_queued};

// Errors

template <class SomeCall>
std::vector<Mistake<SomeCall>> with_shared_mistakes(std::vector<Mistake<SomeCall>> own) {
  const auto bad_value = [](const char* name, void (*make)(SamplerCall&)) {
    return Mistake<SomeCall>{.name = name,
                             .allowed = {CL_INVALID_VALUE},
                             .rule = "Each mode must have one of its defined values.",
                             .make = make};
  };
  const std::vector<Mistake<SomeCall>> shared{
      {.name = "null_context",
       .allowed = {CL_INVALID_CONTEXT},
       .rule = "The context must be valid.",
       .make = [](SamplerCall& c) { c.context = nullptr; }},
      bad_value("normalized_not_boolean", [](SamplerCall& c) { c.modes.normalized = 2; }),
      bad_value("zero_addressing", [](SamplerCall& c) { c.modes.addressing = 0; }),
      bad_value("filter_as_addressing",
                [](SamplerCall& c) { c.modes.addressing = CL_FILTER_NEAREST; }),
      bad_value("unknown_filter", [](SamplerCall& c) { c.modes.filter = unassigned_name; }),
      bad_value("addressing_as_filter", [](SamplerCall& c) { c.modes.filter = CL_ADDRESS_CLAMP; })};
  own.insert(own.end(), shared.begin(), shared.end());
  return own;
}

using WithList = CreateSamplerWithProperties;

Mistake<WithList> extra_property(const char* name, cl_sampler_properties property) {
  return {.name = name,
          .allowed = {CL_INVALID_VALUE},
          .rule = "Each property must have a supported name, and none can be given twice.",
          .make = [property](WithList& c) { c.names.push_back(property); }};
}

const RegisterMistakes<CreateSampler> create_mistakes{
    {.name = "api.create_sampler", .function = "clCreateSampler", .needs = images},
    with_shared_mistakes<CreateSampler>({})};

const RegisterMistakes<WithList> list_mistakes{
    {.name = "api.create_sampler_with_properties",
     .function = "clCreateSamplerWithProperties",
     .needs = images_and_2_0},
    with_shared_mistakes<WithList>(
        {extra_property("unknown_property", unassigned_name),
         extra_property("normalized_twice", CL_SAMPLER_NORMALIZED_COORDS),
         extra_property("addressing_twice", CL_SAMPLER_ADDRESSING_MODE),
         extra_property("filter_twice", CL_SAMPLER_FILTER_MODE)})};

}  // namespace
}  // namespace utest::platform
