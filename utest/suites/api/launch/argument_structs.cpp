// Setting Kernel Arguments: structs and unions that are passed by value.
#include <fmt/format.h>

#include <algorithm>

#include "utest/suites/api/launch/support.hpp"

namespace utest::launching {
namespace {

/// A scalar within an aggregate.
struct Field {
  std::string path;
  std::size_t offset;
  std::size_t size;
};

/// Sizes and offsets follow from OpenCL C, Alignment of Types.
struct Layout {
  std::string name;
  std::string type;
  std::size_t size;
  std::vector<Field> fields;
  std::vector<Requirement> needs{};
};

const std::vector<Layout> layouts{
    {.name = "one_byte", .type = "struct { char a; }", .size = 1, .fields = {{"a", 0, 1}}},
    {.name = "three_bytes",
     .type = "struct { char a, b, c; }",
     .size = 3,
     .fields = {{"a", 0, 1}, {"b", 1, 1}, {"c", 2, 1}}},
    {.name = "two_floats",
     .type = "struct { float a, b; }",
     .size = 8,
     .fields = {{"a", 0, 4}, {"b", 4, 4}}},
    {.name = "floats_and_int",
     .type = "struct { float a, b; int c; }",
     .size = 12,
     .fields = {{"a", 0, 4}, {"b", 4, 4}, {"c", 8, 4}}},
    {.name = "inner_padding",
     .type = "struct { char a; short b; char c; int d; }",
     .size = 12,
     .fields = {{"a", 0, 1}, {"b", 2, 2}, {"c", 4, 1}, {"d", 8, 4}}},
    {.name = "tail_padding",
     .type = "struct { int a; char b; }",
     .size = 8,
     .fields = {{"a", 0, 4}, {"b", 4, 1}}},
    {.name = "inner_and_tail_padding",
     .type = "struct { char a; long b; short c; }",
     .size = 24,
     .fields = {{"a", 0, 1}, {"b", 8, 8}, {"c", 16, 2}},
     .needs = {needs::int64()}},
    {.name = "double_and_int",
     .type = "struct { double a; int b; }",
     .size = 16,
     .fields = {{"a", 0, 8}, {"b", 8, 4}},
     .needs = {needs::fp64()}},
    {.name = "nested",
     .type = "struct { char a; struct { int b; struct { char c; } d; } e; short f; }",
     .size = 16,
     .fields = {{"a", 0, 1}, {"e.b", 4, 4}, {"e.d.c", 8, 1}, {"f", 12, 2}}},
    {.name = "arrays",
     .type = "struct { char a[3]; short b[2][3]; int c[20]; }",
     .size = 96,
     .fields = {{"a[0]", 0, 1},
                {"a[2]", 2, 1},
                {"b[0][0]", 4, 2},
                {"b[1][2]", 14, 2},
                {"c[0]", 16, 4},
                {"c[11]", 60, 4},
                {"c[19]", 92, 4}}},
    {.name = "array_of_structs",
     .type = "struct { struct { short a; char b; } c[3]; char d; }",
     .size = 14,
     .fields = {{"c[0].a", 0, 2}, {"c[1].a", 4, 2}, {"c[2].b", 10, 1}, {"d", 12, 1}}},
    {.name = "vectors",
     .type = "struct { char a; short2 b; float4 c; char8 d; }",
     .size = 48,
     .fields = {{"a", 0, 1},
                {"b.y", 6, 2},
                {"c.x", 16, 4},
                {"c.w", 28, 4},
                {"d.s0", 32, 1},
                {"d.s7", 39, 1}}},
    {.name = "three_lane_vectors",
     .type = "struct { char3 a; char b; int3 c; int d; }",
     .size = 48,
     .fields = {{"a.z", 2, 1}, {"b", 4, 1}, {"c.x", 16, 4}, {"c.z", 24, 4}, {"d", 32, 4}}},
    {.name = "widest_vector",
     .type = "struct { char a; long16 b; }",
     .size = 256,
     .fields = {{"a", 0, 1}, {"b.s0", 128, 8}, {"b.sf", 248, 8}},
     .needs = {needs::int64()}},
    {.name = "union",
     .type = "union { char a[5]; int b; short c; }",
     .size = 8,
     .fields = {{"a[0]", 0, 1}, {"a[4]", 4, 1}, {"b", 0, 4}, {"c", 0, 2}}},
    // The padding of the first member holds data of the second.
    {.name = "union_over_padding",
     .type = "struct { char a; union { struct { char b; int c; } d; short e[4]; } f; }",
     .size = 12,
     .fields = {{"a", 0, 1}, {"f.e[0]", 4, 2}, {"f.e[1]", 6, 2}, {"f.e[3]", 10, 2}}},
    {.name = "packed",
     .type = "struct __attribute__((packed)) { char a; int b; short c; }",
     .size = 7,
     .fields = {{"a", 0, 1}, {"b", 1, 4}, {"c", 5, 2}}},
    {.name = "aligned_field",
     .type = "struct { char a; short b __attribute__((aligned(16))); }",
     .size = 32,
     .fields = {{"a", 0, 1}, {"b", 16, 2}}},
};

const std::string test_prefix = "api.argument.struct";
constexpr std::array<const char*, 2> aggregate_names{"first", "second"};

/// The kernel writes sizeof, the three scalars around its aggregates, and the fields' bytes.
std::string kernel_text(const Layout& layout) {
  std::string text = fmt::format(
      "typedef {1} {0}_type;\n"
      "kernel void echo_{0}(global uint *out, uchar before, {0}_type first, uchar between,\n"
      "                     {0}_type second, ushort after) {{\n"
      "  *out++ = sizeof first;\n"
      "  *out++ = before;\n"
      "  *out++ = between;\n"
      "  *out++ = after;\n",
      layout.name, layout.type);
  for (const char* aggregate : aggregate_names) {
    for (const Field& field : layout.fields) {
      const std::string value = fmt::format("{}.{}", aggregate, field.path);
      if (field.size == 8) {
        text += fmt::format("  *out++ = as_uint2({0}).x;\n  *out++ = as_uint2({0}).y;\n", value);
      } else {
        const char* type = field.size == 1 ? "uchar" : field.size == 2 ? "ushort" : "uint";
        text += fmt::format("  *out++ = as_{}({});\n", type, value);
      }
    }
  }
  return text + "}\n\n";
}

/// Enough for both aggregates, the scalars and the padding between them.
std::size_t parameter_size(const Layout& layout) {
  return 3 * layout.size + 128;
}

cl::Kernel layout_kernel(Test& t, const Layout& wanted) {
  const auto room = device_value<std::size_t>(t, CL_DEVICE_MAX_PARAMETER_SIZE);
  const cl::Program program = t.batch_program([&](std::span<const std::string> tests) {
    Source source{.name = test_prefix};
    if (needs::fp64().is_met(t.capabilities())) {
      source.text = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
    }
    for (const Layout& layout : layouts) {
      const bool fits = meets(t.capabilities(), layout.needs) && parameter_size(layout) <= room;
      if (fits && std::ranges::count(tests, test_prefix + "." + layout.name) != 0) {
        source.text += kernel_text(layout);
      }
    }
    return source;
  });
  return {program, ("echo_" + wanted.name).c_str()};
}

/// No four or eight of these bytes are a subnormal number or a NaN.
Bytes random_aggregate(Test& t, std::size_t size) {
  Bytes bytes = t.random().integers<std::uint8_t>(size);
  for (std::uint8_t& byte : bytes)
    byte = (byte & 0xBF) | 0x20;
  return bytes;
}

void fields_arrive(Test& t, const Layout& layout) {
  require_parameter_size(t, parameter_size(layout));
  const cl::Kernel kernel = layout_kernel(t, layout);
  const cl_uchar before = 0xB1;
  const cl_uchar between = 0xB2;
  const cl_ushort after = 0xAF7E;
  set_arguments(kernel, {before}, 1);
  set_arguments(kernel, {between}, 3);
  set_arguments(kernel, {after}, 5);
  std::vector<cl_uint> expected{static_cast<cl_uint>(layout.size), before, between, after};
  std::vector<std::string> meanings{"sizeof", "before", "between", "after"};

  cl_uint index = 2;
  for (const char* aggregate : aggregate_names) {
    const Bytes bytes = random_aggregate(t, layout.size);
    const cl_int status = clSetKernelArg(kernel(), index, bytes.size(), bytes.data());
    if (!t.expect_status(status, {CL_SUCCESS}, "clSetKernelArg")) return;
    index += 2;
    for (const Field& field : layout.fields) {
      for (std::size_t done = 0; done < field.size; done += sizeof(cl_uint)) {
        cl_uint word = 0;
        std::memcpy(&word, &bytes.at(field.offset + done), std::min(field.size, sizeof word));
        expected.push_back(word);
        meanings.push_back(fmt::format("{}.{}", aggregate, field.path));
      }
    }
  }

  Buffer<cl_uint> out = t.output<cl_uint>(expected.size());
  t.run(kernel, single_item(), {out});
  const auto describe = [&](std::size_t word) {
    return std::vector<NamedValue>{{"type", Value::of(layout.type)},
                                   {"reading", Value::of(meanings.at(word))}};
  };
  t.expect_equal(out.read(), expected, {.name = "what the kernel read", .inputs = describe});
}

const Register tests{
    {.name = test_prefix,
     .rule = "A struct or union is set with the size of its type, and arrives with every field.",
     .needs = {needs::little_endian()},
     .batch = test_prefix},
    layouts,
    fields_arrive};

}  // namespace
}  // namespace utest::launching
