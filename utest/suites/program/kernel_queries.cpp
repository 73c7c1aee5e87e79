// Kernel Object Queries: clGetKernelInfo and clGetKernelWorkGroupInfo; and Optional Attribute
// Qualifiers, which they report.
#include <algorithm>
#include <array>

#include "utest/query.hpp"
#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

constexpr const char* file = "program/kernel_objects.cl";
constexpr const char* attributes_file = "program/kernel_attributes.cl";
constexpr const char* batch = "program.kernel";

using Sizes = std::array<std::size_t, 3>;

Query kernel_info(const cl::Kernel& kernel, cl_kernel_info name) {
  return UTEST_QUERY(clGetKernelInfo, kernel(), name);
}

Query group_info(const cl::Kernel& kernel, cl_device_id device, cl_kernel_work_group_info name) {
  return UTEST_QUERY(clGetKernelWorkGroupInfo, kernel(), device, name);
}

void identity(Test& t) {
  const cl::Program program = t.device().build(load_source(file));
  const std::vector<std::pair<const char*, cl_uint>> argument_counts{
      {"without_arguments", 0}, {"mark", 1}, {"use_local_memory", 3}, {"combine", 5}};
  for (const auto& [name, count] : argument_counts) {
    const cl::Kernel kernel(program, name);
    t.expect_text(query_text(t, kernel_info(kernel, CL_KERNEL_FUNCTION_NAME)), name,
                  "CL_KERNEL_FUNCTION_NAME");
    t.expect_equal(query_value<cl_uint>(t, kernel_info(kernel, CL_KERNEL_NUM_ARGS)), count,
                   {std::string("CL_KERNEL_NUM_ARGS of ") + name});
    t.expect(query_value<cl_context>(t, kernel_info(kernel, CL_KERNEL_CONTEXT)) == t.context()(),
             "CL_KERNEL_CONTEXT is the context of the program");
    t.expect(query_value<cl_program>(t, kernel_info(kernel, CL_KERNEL_PROGRAM)) == program(),
             "CL_KERNEL_PROGRAM is the program that the kernel was made of");
  }
}

const Register identity_test{
    {.name = "program.kernel.info",
     .rule = "A kernel tells its name, its number of arguments, its context and its program.",
     .batch = batch},
    identity};

void group_limits(Test& t) {
  const cl::Kernel kernel = t.kernel(file, "group_size");
  const auto ask = [&](cl_device_id device) {
    return std::array<cl_ulong, 4>{
        query_value<std::size_t>(t, group_info(kernel, device, CL_KERNEL_WORK_GROUP_SIZE)),
        query_value<std::size_t>(
            t, group_info(kernel, device, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE)),
        query_value<cl_ulong>(t, group_info(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE)),
        query_value<cl_ulong>(t, group_info(kernel, device, CL_KERNEL_PRIVATE_MEM_SIZE))};
  };
  const auto answers = ask(t.device().id());
  const cl_ulong limit = answers[0];
  t.expect(limit >= 1 && limit <= t.capabilities().max_work_group_size,
           "CL_KERNEL_WORK_GROUP_SIZE lies between 1 and the device's limit",
           {{"size", Value::of(limit)}});
  t.expect(answers[1] >= 1, "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE is not 0");
  t.subcase("device", "null",
            [&] { t.expect_equal(ask(nullptr), answers, {"the answers without a device"}); });
  t.subcase("launch", "widest", [&] {
    const std::size_t width = t.device().group_size_up_to(limit, kernel);
    Buffer<cl_int> out = t.output<cl_int>(width);
    t.run(kernel, {{width}, {width}}, {out});
    t.expect_equal(out.read(), std::vector(width, static_cast<cl_int>(width)),
                   {"get_local_size(0)"});
  });
}

const Register group_limits_test{
    {.name = "program.kernel.work_group.limits",
     .rule = "A kernel runs in groups of CL_KERNEL_WORK_GROUP_SIZE. A kernel of one device can be "
             "asked without naming it.",
     .batch = batch},
    group_limits};

void local_memory(Test& t) {
  constexpr cl_ulong declared = 128 * sizeof(cl_int);
  const cl::Kernel kernel = t.kernel(file, "use_local_memory");
  const auto used = [&](cl_ulong at_least) {
    const auto bytes =
        query_value<cl_ulong>(t, group_info(kernel, t.device().id(), CL_KERNEL_LOCAL_MEM_SIZE));
    t.expect(bytes >= at_least, "CL_KERNEL_LOCAL_MEM_SIZE counts the variables and the arguments",
             {{"reported", Value::of(bytes)}, {"needed", Value::of(at_least)}});
    return bytes;
  };
  const auto used_with = [&](std::size_t first, std::size_t second) {
    set_arguments(kernel, {cl::Local(first), cl::Local(second)}, 1);
    return used(declared + first + second);
  };
  used(declared);
  const cl_ulong with_little = used_with(64, 32);
  used_with(4096, 32);
  used_with(4096, 8192);
  t.expect_equal(used_with(64, 32), with_little, {"the size after the arguments shrank again"});
}

const Register local_memory_test{
    {.name = "program.kernel.work_group.local_memory",
     .rule = "CL_KERNEL_LOCAL_MEM_SIZE includes the local variables and the present sizes of the "
             "local arguments.",
     .needs = {needs::local_memory(16 * 1024)},
     .batch = batch},
    local_memory};

const Requirement groups_of_4_3_2{"work-groups of 4 by 3 by 2", [](const Capabilities& device) {
                                    const auto& sizes = device.max_work_item_sizes;
                                    return device.max_work_group_size >= 24 && sizes[0] >= 4 &&
                                           sizes[1] >= 3 && sizes[2] >= 2;
                                  }};

struct Attributed {
  std::string kernel;
  std::vector<std::string> attributes;
  Sizes required{};
};

const std::vector<Attributed> attributed_kernels{
    {"none", {}},
    {"required", {"reqd_work_group_size(4,3,2)"}, {4, 3, 2}},
    {"required_row", {"reqd_work_group_size(4,1,1)"}, {4, 1, 1}},
    {"size_hint", {"work_group_size_hint(2,3,4)"}},
    {"type_hint", {"vec_type_hint(uint4)"}},
    {"several",
     {"vec_type_hint(float)", "work_group_size_hint(2,1,1)", "reqd_work_group_size(2,1,1)"},
     {2, 1, 1}},
    {"in_one_list", {"vec_type_hint(char16)", "reqd_work_group_size(1,2,1)"}, {1, 2, 1}},
};

/// Splits at the spaces between attributes, and drops those within their parentheses.
std::vector<std::string> attributes_of(Test& t, const cl::Kernel& kernel) {
  std::vector<std::string> attributes(1);
  int depth = 0;
  for (const char c : query_text(t, kernel_info(kernel, CL_KERNEL_ATTRIBUTES))) {
    if (c == '(') ++depth;
    if (c == ')') --depth;
    if (c != ' ') attributes.back() += c;
    if (c == ' ' && depth == 0) attributes.emplace_back();
  }
  std::erase(attributes, "");
  return attributes;
}

void attribute_text(Test& t) {
  t.require_online_compiler();
  for (const Attributed& row : attributed_kernels) {
    if (row.kernel == "in_one_list") continue;  // It may be returned with its comma.
    t.subcase("kernel", row.kernel, [&] {
      expect_names(t, attributes_of(t, t.kernel(attributes_file, row.kernel)), row.attributes,
                   "CL_KERNEL_ATTRIBUTES");
    });
  }
}

const Register attribute_text_test{
    {.name = "program.attribute.text",
     .rule = "CL_KERNEL_ATTRIBUTES holds the kernel's attributes as declared, between spaces.",
     .needs = {groups_of_4_3_2},
     .batch = batch},
    attribute_text};

void required_sizes(Test& t, bool via_binary) {
  Source source = load_source(attributes_file);
  source.via_binary = via_binary;
  const cl::Program program = t.device().build(source);
  for (const Attributed& row : attributed_kernels) {
    const cl::Kernel kernel(program, row.kernel.c_str());
    const Query query = group_info(kernel, t.device().id(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
    t.expect_equal(query_value<Sizes>(t, query), row.required,
                   {"CL_KERNEL_COMPILE_WORK_GROUP_SIZE of " + row.kernel});
  }
}

const Register required_sizes_test{
    {.name = "program.attribute.required_size",
     .rule = "CL_KERNEL_COMPILE_WORK_GROUP_SIZE is the size of reqd_work_group_size, or zeros.",
     .needs = {groups_of_4_3_2},
     .batch = batch},
    [](Test& t) {
      t.subcase("program", "source", [&] { required_sizes(t, false); });
      t.subcase("program", "binary", [&] { required_sizes(t, true); });
    }};

void launch_attributed(Test& t) {
  const auto expect_size = [&](const char* name, const cl::NDRange& size,
                               const std::vector<cl_int>& expected) {
    Buffer<cl_int> out = t.output<cl_int>(3);
    t.run(t.kernel(attributes_file, name), {size, size}, {out});
    t.expect_equal(out.read(), expected, {std::string("get_local_size in ") + name});
  };
  t.subcase("kernel", "required", [&] { expect_size("required", {4, 3, 2}, {4, 3, 2}); });
  t.subcase("kernel", "required_row", [&] {
    for (const cl::NDRange& size : {cl::NDRange{4}, cl::NDRange{4, 1}, cl::NDRange{4, 1, 1}})
      expect_size("required_row", size, {4, 1, 1});
  });
  t.subcase("kernel", "size_hint", [&] { expect_size("size_hint", {3}, {3, 1, 1}); });
  t.subcase("kernel", "type_hint", [&] { expect_size("type_hint", {3}, {3, 1, 1}); });
}

const Register launch_attributed_test{
    {.name = "program.attribute.launch",
     .rule = "A kernel runs at its required size, in any number of dimensions that can express it. "
             "A hint restricts nothing.",
     .needs = {groups_of_4_3_2},
     .batch = batch},
    launch_attributed};

void kernel_exec_macro(Test& t) {
  for (const std::string macro : {"kernel_exec", "__kernel_exec"}) {
    t.subcase("macro", macro, [&] {
      const cl::Program program = built(t, macro + R"((2, float4)
        void report(global int *out) { out[0] = 1; }
        kernel __attribute__((work_group_size_hint(2, 1, 1))) __attribute__((vec_type_hint(float4)))
        void spelled_out(global int *out) { out[0] = 2; })");
      expect_report(t, program, {1});
      expect_names(t, attributes_of(t, {program, "report"}),
                   attributes_of(t, {program, "spelled_out"}), "CL_KERNEL_ATTRIBUTES");
    });
  }
}

const Register kernel_exec_test{
    {.name = "program.attribute.kernel_exec",
     .rule = "The macros kernel_exec and __kernel_exec declare a kernel with hints."},
    kernel_exec_macro};

}  // namespace
}  // namespace utest::programs
