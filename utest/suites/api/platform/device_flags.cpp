// The queries of clGetDeviceInfo that give a boolean or a bit-field.
#include <bit>

#include "utest/features.hpp"
#include "utest/suites/api/platform/device_number.hpp"

namespace utest::platform {
namespace {

const Requirement from_2_0 = needs::opencl(2, 0);
const Requirement from_2_1 = needs::opencl(2, 1);
const Requirement from_3_0 = needs::opencl(3, 0);

void expect_bits(Test& t, cl_bitfield value, cl_bitfield required) {
  if (!has_minima(t)) return;
  t.expect((value & required) == required, "the required bits are set",
           {{"value", Value::of(value)}, {"required", Value::of(required)}});
}

// Booleans

void compiler_in_full_profile(Test& t, cl_ulong available) {
  if (t.capabilities().full_profile) expect_at_least(t, available, CL_TRUE);
}

void linker_with_compiler(Test& t, cl_ulong available) {
  if (t.capabilities().full_profile || t.capabilities().compiler) {
    expect_at_least(t, available, CL_TRUE);
  }
}

void available_if_it_works(Test& t, cl_ulong available) {
  expect_working_queue(t, t.context(), t.queue());
  claim(t, available, available == CL_TRUE, "a device that runs commands is available");
}

void forward_progress(Test& t, cl_ulong independent) {
  if (t.capabilities().extensions.contains("cl_khr_subgroups")) {
    claim(t, independent, independent == CL_TRUE, "cl_khr_subgroups needs independent progress");
  }
  if (!features::sub_groups.is_present(t)) {
    claim(t, independent, independent == CL_FALSE, "the answer without sub-groups is CL_FALSE");
  }
}

void generic_for_its_users(Test& t, cl_ulong supported) {
  if (!features::pipes.is_present(t) && !features::device_queues.is_present(t)) return;
  claim(t, supported, supported == CL_TRUE,
        "pipes and on-device queues need the generic address space");
}

struct Boolean {
  Parameter name;
  Rule rule = nullptr;
  std::vector<Requirement> needs{};
};

const std::vector<Boolean> booleans{
    {PARAMETER(CL_DEVICE_IMAGE_SUPPORT)},
    {PARAMETER(CL_DEVICE_ERROR_CORRECTION_SUPPORT)},
    {PARAMETER(CL_DEVICE_HOST_UNIFIED_MEMORY)},
    {PARAMETER(CL_DEVICE_ENDIAN_LITTLE)},
    {PARAMETER(CL_DEVICE_PREFERRED_INTEROP_USER_SYNC)},
    {PARAMETER(CL_DEVICE_AVAILABLE), available_if_it_works},
    {PARAMETER(CL_DEVICE_COMPILER_AVAILABLE), compiler_in_full_profile},
    {PARAMETER(CL_DEVICE_LINKER_AVAILABLE), linker_with_compiler},
    {PARAMETER(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS), forward_progress, {from_2_1}},
    {PARAMETER(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT), generic_for_its_users, {from_3_0}},
    {PARAMETER(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT), nullptr, {from_3_0}},
    {PARAMETER(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT), nullptr, {from_3_0}},
    {PARAMETER(CL_DEVICE_PIPE_SUPPORT), nullptr, {from_3_0}},
};

void check_boolean(Test& t, const Boolean& boolean) {
  const cl_ulong value = ask_number(t, boolean.name, sizeof(cl_bool));
  claim(t, value, value == CL_TRUE || value == CL_FALSE, "the answer is CL_TRUE or CL_FALSE");
  if (boolean.rule != nullptr) boolean.rule(t, value);
}

const Register boolean_tests{
    {.name = "api.device.info",
     .rule = "The answer is CL_TRUE or CL_FALSE, and fits the device's profile and features."},
    booleans,
    check_boolean};

// Bit-fields

constexpr cl_bitfield device_kinds =
    CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
constexpr cl_bitfield fp_bits = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
                                CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA |
                                CL_FP_SOFT_FLOAT | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
constexpr cl_bitfield queue_bits =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
/// Vendors' extensions give queues properties of their own in the high bits.
constexpr cl_bitfield host_queue_bits = queue_bits | ~cl_bitfield{0xFFFF};
constexpr cl_bitfield affinity_bits =
    CL_DEVICE_AFFINITY_DOMAIN_NUMA | CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE |
    CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE | CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE |
    CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
constexpr cl_bitfield svm_bits = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER |
                                 CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_SYSTEM |
                                 CL_DEVICE_SVM_ATOMICS;
constexpr cl_bitfield atomic_bits =
    CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
    CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM |
    CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | CL_DEVICE_ATOMIC_SCOPE_DEVICE |
    CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;

void device_type(Test& t, cl_bitfield type) {
  claim(t, type, (type & device_kinds) != 0, "the device has a type");
  // Until late in the life of OpenCL 3.0, types could be combined, with the default too.
  if (version_of(t) >= Version{3, 1}) claim(t, type, std::has_single_bit(type), "it has only one");
}

void single_precision(Test& t, cl_bitfield config) {
  if (t.capabilities().full_profile) {
    expect_bits(t, config, CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN);
  } else if ((config & CL_FP_ROUND_TO_ZERO) == 0) {
    expect_bits(t, config, CL_FP_ROUND_TO_NEAREST);
  }
}

void double_precision(Test& t, cl_bitfield config) {
  if (config == 0) return;
  expect_bits(t, config, CL_FP_FMA | CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_DENORM);
  if (version_of(t) < Version{2, 0}) {
    expect_bits(t, config, CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF);
  }
}

void half_precision(Test& t, cl_bitfield config) {
  if ((config & CL_FP_ROUND_TO_ZERO) != 0) return;
  expect_bits(t, config, CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN);
}

void device_queue_properties(Test& t, cl_bitfield properties) {
  const bool is_present = features::device_queues.is_present(t);
  if (is_present) expect_bits(t, properties, queue_bits);
  if (!is_present) t.expect_equal(properties, 0, {"the value without on-device queues"});
}

void coarse_svm_in_2_x(Test& t, cl_bitfield svm) {
  if (version_of(t) < Version{3, 0}) expect_bits(t, svm, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
}

void expect_implied(Test& t, cl_bitfield value, cl_bitfield stronger, cl_bitfield weaker) {
  if ((value & stronger) != 0) expect_bits(t, value, weaker);
}

void atomic_hierarchy(Test& t, cl_bitfield value) {
  expect_implied(t, value, CL_DEVICE_ATOMIC_ORDER_SEQ_CST, CL_DEVICE_ATOMIC_ORDER_ACQ_REL);
  expect_implied(t, value, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, CL_DEVICE_ATOMIC_SCOPE_DEVICE);
}

void replaceable_needs_queues(Test& t, cl_bitfield value) {
  expect_implied(t, value, CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT, CL_DEVICE_QUEUE_SUPPORTED);
}

struct BitField {
  Parameter name;
  cl_bitfield defined;
  cl_bitfield required = 0;
  Rule rule = nullptr;
  std::vector<Requirement> needs{};
};

const std::vector<BitField> bit_fields{
    {.name = PARAMETER(CL_DEVICE_TYPE),
     .defined = device_kinds | CL_DEVICE_TYPE_DEFAULT,
     .rule = device_type},
    {.name = PARAMETER(CL_DEVICE_SINGLE_FP_CONFIG), .defined = fp_bits, .rule = single_precision},
    {.name = PARAMETER(CL_DEVICE_DOUBLE_FP_CONFIG), .defined = fp_bits, .rule = double_precision},
    {.name = PARAMETER(CL_DEVICE_HALF_FP_CONFIG),
     .defined = fp_bits,
     .rule = half_precision,
     .needs = {needs::fp16()}},
    {.name = PARAMETER(CL_DEVICE_EXECUTION_CAPABILITIES),
     .defined = CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL,
     .required = CL_EXEC_KERNEL},
    // CL_DEVICE_QUEUE_ON_HOST_PROPERTIES is the same query.
    {.name = PARAMETER(CL_DEVICE_QUEUE_PROPERTIES),
     .defined = host_queue_bits,
     .required = CL_QUEUE_PROFILING_ENABLE},
    {.name = PARAMETER(CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES),
     .defined = queue_bits,
     .rule = device_queue_properties,
     .needs = {from_2_0}},
    {.name = PARAMETER(CL_DEVICE_PARTITION_AFFINITY_DOMAIN), .defined = affinity_bits},
    {.name = PARAMETER(CL_DEVICE_SVM_CAPABILITIES),
     .defined = svm_bits,
     .rule = coarse_svm_in_2_x,
     .needs = {from_2_0}},
    {.name = PARAMETER(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES),
     .defined = atomic_bits,
     .required = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP,
     .rule = atomic_hierarchy,
     .needs = {from_3_0}},
    {.name = PARAMETER(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES),
     .defined = atomic_bits,
     .required = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                 CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP,
     .rule = atomic_hierarchy,
     .needs = {from_3_0}},
    {.name = PARAMETER(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES),
     .defined = CL_DEVICE_QUEUE_SUPPORTED | CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT,
     .rule = replaceable_needs_queues,
     .needs = {from_3_0}},
};

void check_bit_field(Test& t, const BitField& field) {
  const cl_bitfield value = ask_number(t, field.name, sizeof(cl_bitfield));
  t.expect_equal(value & ~field.defined, 0, {"the bits that have no meaning"});
  if (field.required != 0) expect_bits(t, value, field.required);
  if (field.rule != nullptr) field.rule(t, value);
}

const Register bit_field_tests{
    {.name = "api.device.info",
     .rule = "The answer has only the bits that the table of device queries defines, and all that "
             "it mandates for the device's version and profile."},
    bit_fields,
    check_bit_field};

}  // namespace
}  // namespace utest::platform
