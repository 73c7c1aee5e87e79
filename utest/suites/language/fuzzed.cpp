// The compiler bugs that the group `fuzz` found, each as its reduced kernel.
#include "utest/suites/language/builds.hpp"

namespace utest::language {
namespace {

struct Reduced {
  const char* name;
  std::array<std::size_t, 3> group;
  cl_uint (*result)(cl_uint me);
};

constexpr std::array<Reduced, 11> kernels{{
    {"load_then_overwrite", {2, 1, 1}, [](cl_uint) { return 0U; }},
    {"update_after_optional_barrier", {1, 4, 2}, [](cl_uint) { return 1U; }},
    {"goto_past_last_barrier", {2, 1, 1}, [](cl_uint) { return 1U; }},
    {"choice_after_optional_barrier", {2, 1, 1}, [](cl_uint) { return 0U; }},
    {"barrier_in_skipped_case", {2, 1, 1}, [](cl_uint) { return 1U; }},
    {"loop_before_optional_barrier", {4, 1, 1}, [](cl_uint me) { return me == 0 ? 1U : 0U; }},
    {"callee_changes_struct", {2, 1, 1}, [](cl_uint) { return 5U; }},
    {"choice_of_converted_vector", {2, 1, 1}, [](cl_uint) { return 1U; }},
    {"choice_of_chars_in_call", {2, 1, 1}, [](cl_uint) { return 2U; }},
    {"mad_sat_to_zero", {16, 1, 1}, [](cl_uint me) { return 1 - me; }},
    {"mad_sat_of_long_constants", {2, 1, 1}, [](cl_uint) { return 0xFFFF'FFFFU; }},
}};

void run_reduced(Test& t, const Reduced& row) {
  const auto [x, y, z] = row.group;
  std::vector<cl_uint> expected(x * y * z);
  for (cl_uint me = 0; me < expected.size(); ++me)
    expected[me] = row.result(me);

  for_each_build(t, {}, [&](const Build& build) {
    const cl::Kernel kernel = t.kernel("language/fuzzed.cl", row.name, build.options());
    t.device().require_group_size(expected.size(), kernel);
    const cl::NDRange group(row.group[0], row.group[1], row.group[2]);
    Buffer<cl_uint> out = t.in_out(std::vector<cl_uint>(expected.size()));
    t.run(kernel, {group, group}, {out, cl_uint{0}});
    t.expect_equal(out.read(), expected, {"out"});
  });
}

const Register tests{{.name = "language.fuzzed",
                      .rule = "A kernel without undefined behaviour or races gives the one result "
                              "that OpenCL C allows.",
                      .needs = {needs::int64()},
                      .batch = "language.fuzzed"},
                     kernels,
                     run_reduced};

}  // namespace
}  // namespace utest::language
