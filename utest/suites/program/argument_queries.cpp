// Kernel Object Queries: clGetKernelArgInfo, and the option -cl-kernel-arg-info.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "utest/query.hpp"
#include "utest/suites/program/steps.hpp"

namespace utest::programs {
namespace {

constexpr cl_uint in_global = CL_KERNEL_ARG_ADDRESS_GLOBAL;
constexpr cl_uint in_local = CL_KERNEL_ARG_ADDRESS_LOCAL;
constexpr cl_uint in_constant = CL_KERNEL_ARG_ADDRESS_CONSTANT;
constexpr cl_uint in_private = CL_KERNEL_ARG_ADDRESS_PRIVATE;
/// An image or a pipe has no address qualifier, but lies in global memory: both answers fit.
constexpr cl_uint in_global_or_private = 0;

constexpr cl_bitfield is_const = CL_KERNEL_ARG_TYPE_CONST;
constexpr cl_bitfield is_restrict = CL_KERNEL_ARG_TYPE_RESTRICT;
constexpr cl_bitfield is_volatile = CL_KERNEL_ARG_TYPE_VOLATILE;

struct Parameter {
  std::string declared;  ///< Without the name.
  std::string type_name;
  cl_uint address = in_private;
  cl_bitfield qualifiers = CL_KERNEL_ARG_TYPE_NONE;
  cl_uint access = CL_KERNEL_ARG_ACCESS_NONE;
};

struct Family {
  std::string name;
  std::vector<Parameter> parameters;
  std::string prelude{};
  std::vector<Requirement> needs{};
  const Feature* feature = nullptr;  ///< Of OpenCL C 2.0, if it takes one.
};

Parameter image(const std::string& qualifier, const std::string& type, cl_uint access) {
  return {.declared = qualifier + " " + type,
          .type_name = type,
          .address = in_global_or_private,
          .access = access};
}

Parameter pipe_of(const std::string& qualifier, const std::string& type, cl_uint access) {
  return {qualifier + " pipe " + type, type, in_global_or_private, CL_KERNEL_ARG_TYPE_PIPE, access};
}

const Family pointers{.name = "pointers",
                      .parameters = {
                          {"global int *", "int*", in_global},
                          {"__global unsigned   short\n*", "ushort*", in_global},
                          {"global void *", "void*", in_global},
                          {"global half *", "half*", in_global},
                          {"local float4 *", "float4*", in_local},
                          {"constant uchar3 *", "uchar3*", in_constant, is_const},
                          {"global const int *", "int*", in_global, is_const},
                          {"int const local *", "int*", in_local, is_const},
                          {"global volatile uint *", "uint*", in_global, is_volatile},
                          {"global char *restrict", "char*", in_global, is_restrict},
                          {"constant int *restrict", "int*", in_constant, is_const | is_restrict},
                          {"global const volatile float *restrict", "float*", in_global,
                           is_const | is_volatile | is_restrict},
                      }};

const std::vector<Family> families{
    {.name = "values",
     .parameters = {{"char", "char"},
                    {"unsigned char", "uchar"},
                    {"short", "short"},
                    {"unsigned short", "ushort"},
                    {"private int", "int"},
                    {"unsigned int", "uint"},
                    {"uint", "uint"},
                    {"long", "long"},
                    {"unsigned long", "ulong"},
                    {"float", "float"},
                    {"uchar2", "uchar2"},
                    {"short3", "short3"},
                    {"float4", "float4"},
                    {"char16", "char16"}},
     .needs = {needs::int64()}},
    pointers,
    {.name = "own_types",
     .parameters = {{"count", "count"},
                    {"global count *", "count*", in_global},
                    {"Pair", "Pair"},
                    {"constant Pair *", "Pair*", in_constant, is_const},
                    {"struct pair", "structpair"},
                    {"local struct pair *", "structpair*", in_local},
                    {"global union either *", "unioneither*", in_global},
                    {"enum choice", "enumchoice"}},
     .prelude = "typedef unsigned int count;\n"
                "typedef struct pair { int first, second; } Pair;\n"
                "union either { int whole; float real; };\n"
                "enum choice { yes, no };\n"},
    // OpenCL 1.2 left open whether the qualifiers of the parameter itself count.
    {.name = "outer_qualifiers",
     .parameters = {{"const int", "int"},
                    {"volatile float", "float"},
                    {"global int *const", "int*", in_global},
                    {"local int *volatile", "int*", in_local}},
     .needs = {needs::opencl(2, 0)}},
    {.name = "images",
     .parameters = {image("", "image2d_t", CL_KERNEL_ARG_ACCESS_READ_ONLY),
                    image("write_only", "image2d_t", CL_KERNEL_ARG_ACCESS_WRITE_ONLY),
                    image("read_only", "image3d_t", CL_KERNEL_ARG_ACCESS_READ_ONLY),
                    image("__read_only", "image1d_t", CL_KERNEL_ARG_ACCESS_READ_ONLY),
                    image("read_only", "image1d_buffer_t", CL_KERNEL_ARG_ACCESS_READ_ONLY),
                    image("read_only", "image1d_array_t", CL_KERNEL_ARG_ACCESS_READ_ONLY),
                    image("read_only", "image2d_array_t", CL_KERNEL_ARG_ACCESS_READ_ONLY),
                    {"sampler_t", "sampler_t"}},
     .needs = {needs::images()}},
    {.name = "read_write_image",
     .parameters = {image("read_write", "image2d_t", CL_KERNEL_ARG_ACCESS_READ_WRITE)},
     .needs = {needs::images()},
     .feature = &features::read_write_images},
    {.name = "pipes",
     .parameters = {pipe_of("read_only", "int", CL_KERNEL_ARG_ACCESS_READ_ONLY),
                    pipe_of("write_only", "float4", CL_KERNEL_ARG_ACCESS_WRITE_ONLY)},
     .feature = &features::pipes},
};

std::string name_of_parameter(std::size_t index) {
  return fmt::format("Name_{}{}", index, std::string(index, 'x'));
}

/// The kernel before it has other parameters, so that answers from the wrong kernel show.
std::string source_of(const Family& family) {
  std::vector<std::string> declarations;
  for (const Parameter& parameter : family.parameters)
    declarations.push_back(parameter.declared + " " + name_of_parameter(declarations.size()));
  return fmt::format(
      "{}kernel void other(local short *unrelated) {{}}\nkernel void asked({}) {{}}\n",
      family.prelude, fmt::join(declarations, ",\n"));
}

std::string type_name_of(Test& t, const Query& query) {
  std::string name = query_text(t, query);
  // Without any whitespace it would be no type's name, so the space after a keyword may stay.
  for (const std::string keyword : {"struct ", "union ", "enum "}) {
    if (name.starts_with(keyword)) name.erase(keyword.size() - 1, 1);
  }
  return name;
}

void check_parameter(Test& t, const cl::Kernel& kernel, cl_uint index, const Parameter& parameter) {
  const auto info = [&](cl_kernel_arg_info name) {
    return UTEST_QUERY(clGetKernelArgInfo, kernel(), index, name);
  };
  const std::string subject = fmt::format("parameter {}, of type {}", index, parameter.type_name);
  t.subcase("query", "name", [&] {
    t.expect_text(query_text(t, info(CL_KERNEL_ARG_NAME)), name_of_parameter(index), subject);
  });
  t.subcase("query", "type_name", [&] {
    t.expect_text(type_name_of(t, info(CL_KERNEL_ARG_TYPE_NAME)), parameter.type_name, subject);
  });
  t.subcase("query", "type_qualifier", [&] {
    t.expect_equal(query_value<cl_bitfield>(t, info(CL_KERNEL_ARG_TYPE_QUALIFIER)),
                   parameter.qualifiers, {subject});
  });
  t.subcase("query", "access_qualifier", [&] {
    t.expect_equal(query_value<cl_uint>(t, info(CL_KERNEL_ARG_ACCESS_QUALIFIER)), parameter.access,
                   {subject});
  });
  t.subcase("query", "address_qualifier", [&] {
    const auto address = query_value<cl_uint>(t, info(CL_KERNEL_ARG_ADDRESS_QUALIFIER));
    cl_uint expected = parameter.address;
    if (expected == in_global_or_private) expected = address == in_private ? in_private : in_global;
    t.expect_equal(address, expected, {subject});
  });
}

void check_family(Test& t, const cl::Program& program, const Family& family) {
  const cl::Kernel kernel(program, "asked");
  for (cl_uint index = 0; index < family.parameters.size(); ++index)
    check_parameter(t, kernel, index, family.parameters[index]);
}

const Register family_tests{
    {.name = "program.argument_info",
     .rule = "With -cl-kernel-arg-info, a kernel tells each parameter's name, type and qualifiers "
             "as they were declared."},
    families,
    [](Test& t, const Family& family) {
      std::string options = "-cl-kernel-arg-info";
      if (family.feature != nullptr) options += " " + option_for_feature(t, *family.feature);
      check_family(t, built(t, source_of(family), options), family);
    }};

void without_option(Test& t) {
  const cl::Program program = built(t, source_of(pointers));
  const cl::Kernel kernel(program, "asked");
  std::size_t size = 0;
  const cl_int status = clGetKernelArgInfo(kernel(), 0, CL_KERNEL_ARG_NAME, 0, nullptr, &size);
  t.expect_status(status, {CL_KERNEL_ARG_INFO_NOT_AVAILABLE, CL_SUCCESS}, "clGetKernelArgInfo");
  if (status == CL_SUCCESS) check_family(t, program, pointers);
}

const Register without_option_test{
    {.name = "program.argument_info.without_option",
     .rule = "Without -cl-kernel-arg-info, the information is not available, or else it is right."},
    without_option};

void without_parameters(Test& t) {
  const cl::Kernel kernel(built(t, "kernel void asked(void) {}\n", "-cl-kernel-arg-info"), "asked");
  expect_refused(t, UTEST_QUERY(clGetKernelArgInfo, kernel(), 0, CL_KERNEL_ARG_NAME),
                 {CL_INVALID_ARG_INDEX, CL_KERNEL_ARG_INFO_NOT_AVAILABLE});
}

const Register without_parameters_test{
    {.name = "program.argument_info.without_parameters",
     .rule = "A kernel without parameters builds with -cl-kernel-arg-info, and describes none."},
    without_parameters};

const Register linked_test{
    {.name = "program.argument_info.linked",
     .rule = "-cl-kernel-arg-info, given to clCompileProgram, holds for the linked executable."},
    [](Test& t) {
      const cl::Program object = compiled(t, source_of(pointers), "-cl-kernel-arg-info");
      check_family(t, linked(t.device(), {object}), pointers);
    }};

}  // namespace
}  // namespace utest::programs
