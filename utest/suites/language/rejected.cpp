// Programs for which the specification demands a compile error, each with a twin that differs in
// the mistake alone. What it only calls unsupported, or C99 lets pass with a warning, is not here.
#include <fmt/format.h>

#include <algorithm>

#include "utest/suites/language/builds.hpp"

namespace utest::language {
namespace {

struct Twins {
  const char* name;
  const char* wrong;
  const char* right;
  const char* pattern = "{}";  ///< The statements around either.
  const char* parameter = "int unused";
  Dialect dialect{};
  std::vector<Requirement> needs{};
};

constexpr auto kernel_pattern = R"(
kernel void {}(global int *g, local int *l, constant int *c, global float4 *f, {}) {{
  int i = *g;
  int4 v = vload4(0, g);
  {};
  vstore4(v + i, 0, g);
}}
)";

const std::vector<Twins> table{
    // Vector Literals; Vector Components
    {.name = "short_vector_literal",
     .wrong = "v = (int4)(i, i)",
     .right = "v = (int4)(i, i, v.xy)"},
    {.name = "component_beyond_vector",
     .wrong = "w",
     .right = "z",
     .pattern = "int3 t = v.xyz; i = t.{}"},
    {.name = "address_of_component", .wrong = "int *p = &v.x", .right = "int4 *p = &v"},
    {.name = "address_of_swizzle", .wrong = "int2 *p = &v.lo", .right = "int4 *p = &v"},
    {.name = "repeated_component_assigned", .wrong = "v.xx = v.zw", .right = "v.xy = v.zw"},
    {.name = "mixed_component_notations", .wrong = "v = v.x12w", .right = "v = v.s0123"},
    // Explicit Casts; Usual Arithmetic Conversions
    {.name = "vector_cast", .wrong = "v = (int4)*f", .right = "v = as_int4(*f)"},
    {.name = "mixed_vector_signs",
     .wrong = "uint4",
     .right = "int4",
     .pattern = "v = as_int4(v + as_{}(*f))"},
    {.name = "scalar_of_greater_rank",
     .wrong = "(float)i",
     .right = "(short)i",
     .pattern = "v = v * {}"},
    // Address Space Qualifiers
    {.name = "write_to_constant", .wrong = "*c = i", .right = "*l = i"},
    {.name = "constant_without_initialiser",
     .wrong = "",
     .right = " = 1",
     .pattern = "constant int k{}; i = k"},
    {.name = "constant_from_variable",
     .wrong = "i",
     .right = "1",
     .pattern = "constant int k = {}; i = k"},
    {.name = "local_with_initialiser", .wrong = "local int k = 1", .right = "local int k; k = 1"},
    {.name = "local_in_inner_scope",
     .wrong = "if (i) { local int k; k = i; }",
     .right = "local int k; if (i) { k = i; }"},
    {.name = "global_without_static",
     .wrong = "global",
     .right = "private",
     .pattern = "{} int k; k = i"},
    {.name = "pointer_argument_without_space",
     .wrong = "",
     .right = "global",
     .pattern = "",
     .parameter = "{} int *p"},
    // Address Space Conversions
    {.name = "local_to_global_pointer", .wrong = "g = l", .right = "g = g + 1"},
    {.name = "global_to_constant_pointer", .wrong = "c = g", .right = "c = c + 1"},
    {.name = "nested_pointer_conversion",
     .wrong = "local",
     .right = "global",
     .pattern = "{} int *private *p = &g",
     .dialect = with_generic_space},
    {.name = "comparison_across_spaces", .wrong = "i = g == l", .right = "i = g == g + i"},
    {.name = "choice_across_spaces", .wrong = "i = *(i ? g : c)", .right = "i = i ? *g : *c"},
    {.name = "constant_to_generic_pointer",
     .wrong = "int *p = c",
     .right = "int *p = l",
     .dialect = with_generic_space},
    {.name = "generic_to_global_pointer",
     .wrong = "p",
     .right = "(global int *)p",
     .pattern = "int *p = g; g = {}",
     .dialect = with_generic_space},
    // Access Qualifiers; Image Read and Write Functions
    {.name = "write_to_read_only_image",
     .wrong = "read_only",
     .right = "write_only",
     .pattern = "write_imagef(image, v.xy, *f)",
     .parameter = "{} image2d_t image",
     .needs = {needs::images()}},
    {.name = "read_from_write_only_image",
     .wrong = "write_only",
     .right = "read_only",
     .pattern = "*f = read_imagef(image, sampler, v.xy)",
     .parameter = "sampler_t sampler, {} image2d_t image",
     .needs = {needs::images()}},
    {.name = "sampler_with_read_write_image",
     .wrong = "sampler, ",
     .right = "",
     .pattern = "*f = read_imagef(image, {}v.xy)",
     .parameter = "sampler_t sampler, read_write image2d_t image",
     .dialect = {{2, 0}, "__opencl_c_read_write_images"},
     .needs = {needs::images()}},
};

const std::string prefix = "language.rejected";

std::string kernel_text(const Twins& twins, const char* choice) {
  return fmt::format(kernel_pattern, twins.name, fmt::format(fmt::runtime(twins.parameter), choice),
                     fmt::format(fmt::runtime(twins.pattern), choice));
}

Source right_twins(std::span<const std::string> tests, const Build& build,
                   const Capabilities& device) {
  Source source{.name = "the program without the mistake", .options = build.options()};
  for (const Twins& twins : table) {
    if (std::ranges::count(tests, prefix + "." + twins.name) != 0 &&
        twins.dialect.includes(build.standard, device)) {
      source.text += kernel_text(twins, twins.right);
    }
  }
  return source;
}

void check_twins(Test& t, const Twins& twins) {
  t.require(twins.dialect.requirement());
  for_each_build(t, twins.dialect, [&](const Build& build) {
    t.batch_program([&](std::span<const std::string> tests) {
      return right_twins(tests, build, t.capabilities());
    });
    const std::string text = kernel_text(twins, twins.wrong);
    const cl::Program program(t.context(), text);
    cl_device_id device = t.device().id();
    const cl_int status =
        clBuildProgram(program(), 1, &device, build.options().c_str(), nullptr, nullptr);
    if (!t.expect_status(status, {CL_BUILD_PROGRAM_FAILURE}, "clBuildProgram")) t.note(text);
  });
}

const Register tests{{.name = prefix,
                      .rule = "A program with this mistake fails to build, and one without builds.",
                      .batch = prefix},
                     table,
                     check_twins};

}  // namespace
}  // namespace utest::language
