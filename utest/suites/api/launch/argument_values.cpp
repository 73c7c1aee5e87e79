// Setting Kernel Arguments: scalars, vectors and named types that are passed by value.
#include <bit>

#include "utest/host_bytes.hpp"
#include "utest/suites/api/launch/support.hpp"

namespace utest::launching {
namespace {

constexpr const char* batch = "api.argument.values";
/// With the padding that the widest kernel may need.
constexpr std::size_t lanes_of_arguments = 64;

cl::Kernel value_kernel(Test& t, const std::string& name) {
  const auto has = [&](const Requirement& need) { return need.is_met(t.capabilities()); };
  const bool has_room = device_value<std::size_t>(t, CL_DEVICE_MAX_PARAMETER_SIZE) >=
                        lanes_of_arguments * sizeof(cl_long);
  std::string options;
  if (has(needs::int64()) && has_room) options += " -DHAS_LONG";
  if (has(needs::fp64()) && has_room) options += " -DHAS_DOUBLE";
  if (has(needs::fp16())) options += " -DHAS_HALF";
  return t.kernel("api/launch/argument_values.cl", name, options);
}

struct ElementType {
  std::string name;
  std::size_t size;
  bool is_floating = false;
  std::vector<Requirement> needs{};
};

const std::vector<ElementType> element_types{
    {.name = "char", .size = 1},
    {.name = "uchar", .size = 1},
    {.name = "short", .size = 2},
    {.name = "ushort", .size = 2},
    {.name = "int", .size = 4},
    {.name = "uint", .size = 4},
    {.name = "long", .size = 8, .needs = {needs::int64()}},
    {.name = "ulong", .size = 8, .needs = {needs::int64()}},
    {.name = "half", .size = 2, .is_floating = true, .needs = {needs::fp16()}},
    {.name = "float", .size = 4, .is_floating = true},
    {.name = "double", .size = 8, .is_floating = true, .needs = {needs::fp64()}},
};

/// Floating-point lanes are normal numbers, which no device may flush or quieten.
Bytes random_lanes(Test& t, const ElementType& type, std::size_t count) {
  Bytes bytes = t.random().integers<std::uint8_t>(count * type.size);
  if (!type.is_floating) return bytes;
  for (std::size_t top = type.size - 1; top < bytes.size(); top += type.size)
    bytes[top] = (bytes[top] & 0xBF) | 0x20;
  return bytes;
}

void every_width(Test& t, const ElementType& type) {
  require_parameter_size(t, lanes_of_arguments * type.size);
  const cl::Kernel kernel = value_kernel(t, "echo_" + type.name);
  // The value need not be aligned on the host, since it is only copied.
  for (const std::size_t misalignment : {std::size_t{0}, type.size}) {
    Bytes expected;
    cl_uint index = 1;
    for (const std::size_t width : {1, 2, 3, 16, 1, 4, 8, 1}) {
      const HostBytes value(random_lanes(t, type, std::bit_ceil(width)), misalignment);
      check_call(clSetKernelArg(kernel(), index++, value.size(), value.data()), "clSetKernelArg");
      expected.insert(expected.end(), value.data(), value.data() + width * type.size);
    }
    Buffer<std::uint8_t> out = t.output<std::uint8_t>(expected.size());
    t.run(kernel, single_item(), {out});
    t.expect_equal(out.read(), expected, {"the bytes of widths 1, 2, 3, 16, 1, 4, 8 and 1"});
  }
}

const Register every_width_tests{
    {.name = "api.argument.value",
     .rule = "A kernel receives every lane of its scalar and vector arguments.",
     .needs = {needs::little_endian()},
     .batch = batch},
    element_types,
    every_width};

void narrow_integers(Test& t) {
  const cl::Kernel kernel = value_kernel(t, "widen");
  Buffer<cl_int> out = t.output<cl_int>(6);
  for (const cl_int bits : {-1, 0, 0x8080, 0x7F7F, 0x1234}) {
    const auto a = static_cast<cl_char>(bits);
    const auto b = static_cast<cl_uchar>(bits);
    const auto c = static_cast<cl_short>(bits);
    const auto d = static_cast<cl_ushort>(bits);
    const cl_float e = -static_cast<cl_float>(bits);
    const auto f = static_cast<cl_char>(~bits);
    t.run(kernel, single_item(), {a, b, c, d, e, f, out});
    t.expect_equal(out.read(), std::array<cl_int, 6>{a, b, c, d, std::bit_cast<cl_int>(e), f},
                   {"char, uchar, short, ushort, float and char"});
  }
}

const Register narrow_integers_test{
    {.name = "api.argument.narrow_integers",
     .rule = "Narrow arguments of mixed types keep their values and signs when a kernel widens "
             "them.",
     .batch = batch},
    narrow_integers};

void named_types(Test& t) {
  Buffer<cl_int> out = t.output<cl_int>(7);
  const cl_int3 position{{-100'000, 200'000, -300'000}};
  t.run(value_kernel(t, "echo_named_types"), single_item(),
        {out, cl_short{-12'345}, position, cl_int{CL_INT_MIN}, cl_int{CL_INT_MAX}, cl_uchar{200}});
  const std::array<cl_int, 7> expected{-12'345,    -100'000,   200'000, -300'000,
                                       CL_INT_MIN, CL_INT_MAX, 200};
  t.expect_equal(out.read(), expected, {"the arguments"});
}

const Register named_types_test{
    {.name = "api.argument.typedefs_and_enums",
     .rule =
         "An argument whose type is a typedef or an enumeration is set like the type behind it.",
     .batch = batch},
    named_types};

void private_copy(Test& t) {
  const cl::Kernel kernel = value_kernel(t, "change_own_copy");
  const std::size_t group = t.device().group_size_up_to(8, kernel);
  const std::size_t items = 3 * group;
  const std::array<cl_uint, 8> block{100, 200, 300, 400, 500, 600, 700, 800};
  const cl_uint n = 9000;
  std::vector<cl_uint> expected;
  for (cl_uint item = 0; item < items; ++item) {
    for (cl_uint i = 0; i < block.size(); ++i)
      expected.push_back(block[i] + (i == item % 8 ? item : 0));
    expected.push_back(n + item);
  }

  Buffer<cl_uint> out = t.output<cl_uint>(expected.size());
  set_arguments(kernel, {block, n}, 1);
  for (const char* launch : {"the first launch", "the second launch"}) {
    t.run(kernel, {{items}, {group}}, {out});
    t.expect_equal(out.read(), expected, {launch});
  }
}

const Register private_copy_test{
    {.name = "api.argument.private_copy",
     .rule = "Arguments are private: no other work-item or launch sees a work-item change them.",
     .batch = batch},
    private_copy};

}  // namespace
}  // namespace utest::launching
