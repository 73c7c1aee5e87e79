// The queries of clGetDeviceInfo that give a size, a count or a choice.
#include <algorithm>
#include <bit>

#include "utest/features.hpp"
#include "utest/suites/api/platform/device_number.hpp"

namespace utest::platform {
namespace {

constexpr cl_ulong kib = 1024;
constexpr cl_ulong mib = 1024 * kib;
constexpr std::size_t uint_size = sizeof(cl_uint);
constexpr std::size_t ulong_size = sizeof(cl_ulong);
constexpr std::size_t size_t_size = sizeof(std::size_t);

const Requirement from_2_0 = needs::opencl(2, 0);
const Requirement from_2_1 = needs::opencl(2, 1);
const Requirement from_3_0 = needs::opencl(3, 0);

void vendor_id(Test& t, cl_ulong id) {
  if (version_of(t) < Version{3, 0}) return;  // Any unique number would do before.
  // Khronos hands its IDs out one by one, from 0x10000.
  claim(t, id, id != 0 && id < 0x20000, "the ID is a PCI vendor's or one from Khronos");
}

void address_bits(Test& t, cl_ulong bits) {
  claim(t, bits, bits == 32 || bits == 64, "addresses have 32 or 64 bits");
}

void allocation_size(Test& t, cl_ulong size) {
  const bool is_old_embedded = !t.capabilities().full_profile && version_of(t) < Version{3, 0};
  const cl_ulong share = std::min(1024 * mib, t.capabilities().global_memory / 4);
  expect_at_least(t, size, std::max(share, is_old_embedded ? mib : 32 * mib));
}

void power_of_two(Test& t, cl_ulong value) {
  claim(t, value, std::has_single_bit(value), "the alignment is a power of 2");
}

void holds_largest_type(Test& t, cl_ulong bytes) {
  expect_at_least(t, bytes, features::int64.is_present(t) ? sizeof(cl_long16) : sizeof(cl_int16));
}

void holds_bits_of_largest_type(Test& t, cl_ulong bits) {
  holds_largest_type(t, bits / 8);
}

void cache_type(Test& t, cl_ulong type) {
  claim(t, type, type == CL_NONE || type == CL_READ_ONLY_CACHE || type == CL_READ_WRITE_CACHE,
        "the cache is CL_NONE, CL_READ_ONLY_CACHE or CL_READ_WRITE_CACHE");
}

void local_memory_type(Test& t, cl_ulong type) {
  claim(t, type, type == CL_LOCAL || type == CL_GLOBAL || (type == CL_NONE && !has_minima(t)),
        "local memory is CL_LOCAL or CL_GLOBAL, or CL_NONE on a custom device");
}

void within_compute_units(Test& t, cl_ulong count) {
  claim(t, count, count <= t.capabilities().compute_units,
        "there are no more sub-devices than compute units");
}

void one_reference(Test& t, cl_ulong count) {
  t.expect_equal(count, 1, {"the reference count of a root device"});
}

void required_sub_groups(Test& t, cl_ulong count) {
  if (version_of(t) != Version{3, 0}) expect_at_least(t, count, 1);
}

struct Minimum {
  cl_ulong full = 0;
  cl_ulong embedded = 0;
};

struct Limit {
  Parameter name;
  std::size_t size;
  Minimum minimum{};
  std::optional<Minimum> minimum_in_1_2{};  ///< Where OpenCL 2.0 raised it.
  const Feature* zero_without = nullptr;
  Rule rule = nullptr;
  std::vector<Requirement> needs{};
};

Limit image_limit(Parameter name, std::size_t size, Minimum minimum,
                  std::optional<Minimum> minimum_in_1_2 = {}) {
  return {name, size, minimum, minimum_in_1_2, &features::images};
}

Limit limit_of(const Feature& feature, Parameter name, std::size_t size, Minimum minimum) {
  return {.name = name,
          .size = size,
          .minimum = minimum,
          .zero_without = &feature,
          .needs = {from_2_0}};
}

Limit vector_width(Parameter name, const Feature* type = nullptr) {
  return {.name = name, .size = uint_size, .zero_without = type};
}

Limit ruled(Parameter name, std::size_t size, Rule rule) {
  return {.name = name, .size = size, .rule = rule};
}

Limit image_alignment(Parameter name) {
  Limit limit = limit_of(features::image_from_buffer, name, uint_size, {});
  limit.rule = power_of_two;
  return limit;
}

Limit hint(Parameter name, std::size_t size, const Requirement& version) {
  return {.name = name, .size = size, .needs = {version}};
}

// clang-format off
const std::vector<Limit> limits{
    ruled(PARAMETER(CL_DEVICE_VENDOR_ID), uint_size, vendor_id),
    ruled(PARAMETER(CL_DEVICE_ADDRESS_BITS), uint_size, address_bits),
    ruled(PARAMETER(CL_DEVICE_MAX_MEM_ALLOC_SIZE), ulong_size, allocation_size),
    ruled(PARAMETER(CL_DEVICE_MEM_BASE_ADDR_ALIGN), uint_size, holds_bits_of_largest_type),
    ruled(PARAMETER(CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE), uint_size, holds_largest_type),
    ruled(PARAMETER(CL_DEVICE_GLOBAL_MEM_CACHE_TYPE), uint_size, cache_type),
    ruled(PARAMETER(CL_DEVICE_LOCAL_MEM_TYPE), uint_size, local_memory_type),
    ruled(PARAMETER(CL_DEVICE_PARTITION_MAX_SUB_DEVICES), uint_size, within_compute_units),
    ruled(PARAMETER(CL_DEVICE_REFERENCE_COUNT), uint_size, one_reference),

    {PARAMETER(CL_DEVICE_MAX_COMPUTE_UNITS), uint_size, {1, 1}},
    {PARAMETER(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS), uint_size, {3, 3}},
    {PARAMETER(CL_DEVICE_MAX_WORK_GROUP_SIZE), size_t_size, {1, 1}},
    {PARAMETER(CL_DEVICE_MAX_PARAMETER_SIZE), size_t_size, {1024, 256}},
    {PARAMETER(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE), ulong_size, {64 * kib, kib}},
    {PARAMETER(CL_DEVICE_MAX_CONSTANT_ARGS), uint_size, {8, 4}},
    {PARAMETER(CL_DEVICE_LOCAL_MEM_SIZE), ulong_size, {32 * kib, kib}},
    {PARAMETER(CL_DEVICE_PRINTF_BUFFER_SIZE), size_t_size, {mib, kib}},
    {PARAMETER(CL_DEVICE_GLOBAL_MEM_SIZE), ulong_size, {1, 1}},
    {PARAMETER(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE), ulong_size},
    {PARAMETER(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE), uint_size},
    {PARAMETER(CL_DEVICE_MAX_CLOCK_FREQUENCY), uint_size},
    {PARAMETER(CL_DEVICE_PROFILING_TIMER_RESOLUTION), size_t_size},

    vector_width(PARAMETER(CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR)),
    vector_width(PARAMETER(CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT)),
    vector_width(PARAMETER(CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT)),
    vector_width(PARAMETER(CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG)),
    vector_width(PARAMETER(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT)),
    vector_width(PARAMETER(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE), &features::fp64),
    vector_width(PARAMETER(CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF), &features::fp16),
    vector_width(PARAMETER(CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR)),
    vector_width(PARAMETER(CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT)),
    vector_width(PARAMETER(CL_DEVICE_NATIVE_VECTOR_WIDTH_INT)),
    vector_width(PARAMETER(CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG)),
    vector_width(PARAMETER(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)),
    vector_width(PARAMETER(CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE), &features::fp64),
    vector_width(PARAMETER(CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF), &features::fp16),

    image_limit(PARAMETER(CL_DEVICE_MAX_READ_IMAGE_ARGS), uint_size, {128, 8}),
    image_limit(PARAMETER(CL_DEVICE_MAX_WRITE_IMAGE_ARGS), uint_size, {64, 8}, Minimum{8, 1}),
    image_limit(PARAMETER(CL_DEVICE_IMAGE2D_MAX_WIDTH), size_t_size, {16384, 2048}, Minimum{8192, 2048}),
    image_limit(PARAMETER(CL_DEVICE_IMAGE2D_MAX_HEIGHT), size_t_size, {16384, 2048}, Minimum{8192, 2048}),
    image_limit(PARAMETER(CL_DEVICE_IMAGE3D_MAX_WIDTH), size_t_size, {2048, 2048}, Minimum{2048, 0}),
    image_limit(PARAMETER(CL_DEVICE_IMAGE3D_MAX_HEIGHT), size_t_size, {2048, 2048}, Minimum{2048, 0}),
    image_limit(PARAMETER(CL_DEVICE_IMAGE3D_MAX_DEPTH), size_t_size, {2048, 2048}, Minimum{2048, 0}),
    image_limit(PARAMETER(CL_DEVICE_IMAGE_MAX_BUFFER_SIZE), size_t_size, {65536, 2048}),
    image_limit(PARAMETER(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE), size_t_size, {2048, 256}),
    image_limit(PARAMETER(CL_DEVICE_MAX_SAMPLERS), uint_size, {16, 8}),
    image_alignment(PARAMETER(CL_DEVICE_IMAGE_PITCH_ALIGNMENT)),
    image_alignment(PARAMETER(CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT)),

    limit_of(features::read_write_images, PARAMETER(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS), uint_size, {64, 8}),
    limit_of(features::pipes, PARAMETER(CL_DEVICE_MAX_PIPE_ARGS), uint_size, {16, 16}),
    limit_of(features::pipes, PARAMETER(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS), uint_size, {1, 1}),
    limit_of(features::pipes, PARAMETER(CL_DEVICE_PIPE_MAX_PACKET_SIZE), uint_size, {kib, kib}),
    limit_of(features::global_variables, PARAMETER(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE), size_t_size, {64 * kib, 64 * kib}),
    limit_of(features::global_variables, PARAMETER(CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE), size_t_size, {}),
    limit_of(features::device_queues, PARAMETER(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE), uint_size, {16 * kib, 16 * kib}),
    limit_of(features::device_queues, PARAMETER(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE), uint_size, {256 * kib, 64 * kib}),
    limit_of(features::device_queues, PARAMETER(CL_DEVICE_MAX_ON_DEVICE_QUEUES), uint_size, {1, 1}),
    limit_of(features::device_queues, PARAMETER(CL_DEVICE_MAX_ON_DEVICE_EVENTS), uint_size, {1024, 1024}),
    {.name = PARAMETER(CL_DEVICE_MAX_NUM_SUB_GROUPS), .size = uint_size, .rule = required_sub_groups, .needs = {from_2_1}},

    hint(PARAMETER(CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT), uint_size, from_2_0),
    hint(PARAMETER(CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT), uint_size, from_2_0),
    hint(PARAMETER(CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT), uint_size, from_2_0),
    hint(PARAMETER(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE), size_t_size, from_3_0),
};
// clang-format on

void check_limit(Test& t, const Limit& limit) {
  const cl_ulong value = ask_number(t, limit.name, limit.size);
  if (limit.zero_without != nullptr && !limit.zero_without->is_present(t)) {
    // Before OpenCL 3.0, nothing was said of the image limits of a device without images.
    const bool is_of_images = limit.zero_without == &features::images ||
                              limit.zero_without == &features::read_write_images;
    if (is_of_images && version_of(t) < Version{3, 0}) return;
    t.expect_equal(value, 0, {std::string("the value without ") + limit.zero_without->name});
    return;
  }
  const Minimum minimum =
      version_of(t) < Version{2, 0} ? limit.minimum_in_1_2.value_or(limit.minimum) : limit.minimum;
  const cl_ulong least = t.capabilities().full_profile ? minimum.full : minimum.embedded;
  if (least != 0) expect_at_least(t, value, least);
  if (limit.rule != nullptr) limit.rule(t, value);
}

const Register limit_tests{
    {.name = "api.device.info",
     .rule = "The answer has the type and range that the table of device queries gives for the "
             "device's version and profile. The limits of an absent feature are 0."},
    limits,
    check_limit};

}  // namespace
}  // namespace utest::platform
