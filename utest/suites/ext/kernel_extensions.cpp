// Extensions of the kernel languages: cl_khr_extended_async_copies and cl_khr_expect_assume.
#include <algorithm>

#include "utest/suites/ext/extension.hpp"

namespace utest::ext {
namespace {

// Asynchronous copies of boxes

/// As in box_copies.cl.
struct Layout {
  cl_uint offset;
  cl_uint line;
  cl_uint area;

  [[nodiscard]] std::size_t place(cl_uint y, cl_uint z) const {
    return offset + y * line + z * area;
  }
};

struct Box {
  cl_uint element;
  cl_uint width;
  cl_uint lines;
  cl_uint planes;
  Layout source;
  Layout target;
};

struct BoxCopy {
  const char* name;
  bool is_to_local;
  cl_uint planes;
};

void copy_box(Test& t, const BoxCopy& row, const Box& box) {
  constexpr std::size_t groups = 2;
  const cl_uint again = box.target.place(0, box.planes);
  const cl_uint size = box.element * std::max<cl_uint>(2 * again, box.source.place(0, box.planes));
  t.require(needs::local_memory(2 * size));
  Bytes outer = t.random().bytes(groups * size);
  Bytes inner = t.random().bytes(groups * size);
  Buffer<std::uint8_t> outer_buffer = t.in_out(outer);
  Buffer<std::uint8_t> inner_buffer = t.in_out(inner);
  const cl::Kernel kernel = t.kernel("ext/box_copies.cl", row.name, newest_language_option(t));
  const std::size_t group_size = t.device().group_size_up_to(7, kernel);
  t.run(kernel, {groups * group_size, group_size},
        {outer_buffer, inner_buffer, cl::Local(size), size, box, again});

  for (std::size_t start = 0; start < groups * size; start += size) {
    const std::uint8_t* source = &(row.is_to_local ? outer : inner)[start];
    std::uint8_t* target = &(row.is_to_local ? inner : outer)[start];
    for (cl_uint line = 0; line < box.lines * box.planes; ++line) {
      const cl_uint y = line % box.lines;
      const cl_uint z = line / box.lines;
      for (const cl_uint shift : {0U, again}) {
        std::copy_n(source + box.element * box.source.place(y, z), box.element * box.width,
                    target + box.element * (box.target.place(y, z) + shift));
      }
    }
  }
  t.expect_equal(outer_buffer.read(), outer, {"global memory"});
  t.expect_equal(inner_buffer.read(), inner, {"local memory"});
}

void copy_boxes(Test& t, const BoxCopy& row) {
  constexpr Layout dense{.offset = 0, .line = 5, .area = 15};
  constexpr Layout padded{.offset = 3, .line = 7, .area = 23};
  constexpr Layout more_padded{.offset = 2, .line = 8, .area = 29};
  for (const cl_uint element : {1, 2, 3, 4, 13, 16, 64}) {
    t.subcase("element", element, [&] {
      copy_box(t, row, {element, 5, 3, row.planes, dense, dense});
      copy_box(t, row, {element, 5, 3, row.planes, padded, dense});
      copy_box(t, row, {element, 5, 3, row.planes, more_padded, padded});
      copy_box(t, row, {element, 1, 3, row.planes, padded, more_padded});
    });
  }
}

const BoxCopy box_copies[] = {{.name = "to_local_2d", .is_to_local = true, .planes = 1},
                              {.name = "to_local_3d", .is_to_local = true, .planes = 4},
                              {.name = "to_global_2d", .is_to_local = false, .planes = 1},
                              {.name = "to_global_3d", .is_to_local = false, .planes = 4}};

const Register box_copy_tests{
    {.name = "ext.async_copy",
     .rule = "A 2D or 3D copy moves exactly its box, with each side's offset, line and plane.",
     .needs = {needs::extension("cl_khr_extended_async_copies")},
     .batch = "ext.async_copy"},
    box_copies,
    copy_boxes};

// Hints in SPIR-V. The extension adds nothing to OpenCL C.

using Words = std::vector<std::uint32_t>;

Words with_text(Words words, std::string_view text) {
  const std::size_t start = words.size();
  words.resize(start + text.size() / 4 + 1);
  for (std::size_t i = 0; i < text.size(); ++i)
    words[start + i / 4] |= std::uint32_t(text[i]) << (8 * (i % 4));
  return words;
}

/// kernel void hinted(global uint *out, uint value) {
///   assume(value < 1000);
///   *out = expect(value, 7) + (expect(value == 7, true) ? 1000 : 0);
/// }
Words hinted_module(cl_uint address_bits) {
  // clang-format off
  enum Id : std::uint32_t {
    void_type = 1, bool_type, uint_type, pointer_type, kernel_type, zero, seven, thousand, yes,
    kernel, out, value, entry, is_small, hinted_value, is_seven, hinted_is_seven, bonus, sum, bound
  };
  // clang-format on
  const std::vector<Words> instructions{
      {17, 4},                                                   // OpCapability Addresses
      {17, 6},                                                   // OpCapability Kernel
      {17, 5629},                                                // OpCapability ExpectAssumeKHR
      with_text({10}, "SPV_KHR_expect_assume"),                  // OpExtension
      {14, address_bits / 32, 2},                                // OpMemoryModel Physical… OpenCL
      with_text({15, 6, kernel}, "hinted"),                      // OpEntryPoint Kernel
      {19, void_type},                                           // OpTypeVoid
      {20, bool_type},                                           // OpTypeBool
      {21, uint_type, 32, 0},                                    // OpTypeInt
      {32, pointer_type, 5, uint_type},                          // OpTypePointer CrossWorkgroup
      {33, kernel_type, void_type, pointer_type, uint_type},     // OpTypeFunction
      {43, uint_type, zero, 0},                                  // OpConstant
      {43, uint_type, seven, 7},                                 // OpConstant
      {43, uint_type, thousand, 1000},                           // OpConstant
      {41, bool_type, yes},                                      // OpConstantTrue
      {54, void_type, kernel, 0, kernel_type},                   // OpFunction
      {55, pointer_type, out},                                   // OpFunctionParameter
      {55, uint_type, value},                                    // OpFunctionParameter
      {248, entry},                                              // OpLabel
      {176, bool_type, is_small, value, thousand},               // OpULessThan
      {5630, is_small},                                          // OpAssumeTrueKHR
      {5631, uint_type, hinted_value, value, seven},             // OpExpectKHR
      {170, bool_type, is_seven, value, seven},                  // OpIEqual
      {5631, bool_type, hinted_is_seven, is_seven, yes},         // OpExpectKHR
      {169, uint_type, bonus, hinted_is_seven, thousand, zero},  // OpSelect
      {128, uint_type, sum, hinted_value, bonus},                // OpIAdd
      {62, out, sum},                                            // OpStore
      {253},                                                     // OpReturn
      {56},                                                      // OpFunctionEnd
  };
  constexpr std::uint32_t magic_number = 0x0723'0203;
  constexpr std::uint32_t version_1_0 = 0x1'0000;
  Words module{magic_number, version_1_0, 0, bound, 0};
  for (Words instruction : instructions) {
    instruction[0] |= instruction.size() << 16;
    module.insert(module.end(), instruction.begin(), instruction.end());
  }
  return module;
}

void expect_assume(Test& t) {
  need(t, features::il_programs);
  const Words module = hinted_module(device_value<cl_uint>(t, CL_DEVICE_ADDRESS_BITS));
  const auto create = version_of(t) >= Version{2, 1} ? clCreateProgramWithIL
                                                     : UTEST_EXTENSION(t, clCreateProgramWithILKHR);
  cl_int status = status_not_written;
  cl_program handle = create(t.context()(), module.data(), 4 * module.size(), &status);
  const auto program = created<cl::Program>(handle, status, "clCreateProgramWithIL");
  check_call(clBuildProgram(program(), 0, nullptr, nullptr, nullptr, nullptr), "clBuildProgram");
  const cl::Kernel kernel(program, "hinted");
  Buffer<cl_uint> out = t.output<cl_uint>(1);
  for (const cl_uint value : {7, 0, 8, 999}) {
    t.run(kernel, {1}, {out, value});
    t.expect_equal(out.read()[0], value == 7 ? 1007 : value, {"the result"});
  }
}

const Register expect_assume_test{
    {.name = "ext.expect_assume",
     .rule = "A true assumption, and an expectation that is met or not, change no result.",
     .needs = {needs::extension("cl_khr_expect_assume")}},
    expect_assume};

}  // namespace
}  // namespace utest::ext
