// What a device says of cl_ext_float_atomics. The functions are rows in functions.cpp.
#include "utest/suites/atomic/float_capabilities.hpp"

#include <fmt/format.h>

#include "utest/query.hpp"
#include "utest/suites/atomic/dialect.hpp"

namespace utest::atomic {
namespace {

struct Macro {
  std::string name;
  ref::Scalar type;
  cl_bitfield capability;
};

std::vector<Macro> feature_macros() {
  std::vector<Macro> macros;
  for (const ref::Scalar type : ref::float_types) {
    const auto add = [&](const char* operations, cl_bitfield capability) {
      const auto name = [&](const char* space) {
        return fmt::format("__opencl_c_ext_fp{}_{}_atomic_{}", type.bits, space, operations);
      };
      macros.push_back({name("global"), type, capability});
      macros.push_back({name("local"), type, in_local_memory(capability)});
    };
    if (type == ref::f16) add("load_store", can_load_and_store);
    add("add", can_add);
    add("min_max", can_min_and_max);
  }
  return macros;
}

std::vector<cl_uint> defined_macros(Test& t, const std::vector<Macro>& macros) {
  std::string text = "kernel void report(global uint *defined) {\n";
  for (std::size_t i = 0; i < macros.size(); ++i) {
    text += fmt::format("  defined[{0}] = 0;\n#ifdef {1}\n  defined[{0}] = 1;\n#endif\n", i,
                        macros[i].name);
  }
  const Source source{"the feature macros' kernel", text + "}\n", c11_option(t)};
  Buffer<cl_uint> defined = t.output<cl_uint>(macros.size());
  t.run(cl::Kernel(t.device().build(source), "report"), {1}, {defined});
  return defined.read();
}

void check_macros(Test& t) {
  const std::vector<Macro> macros = feature_macros();
  const std::vector<cl_uint> defined = defined_macros(t, macros);
  for (const ref::Scalar type : ref::float_types) {
    t.subcase("type", type.name, [&] {
      const auto capabilities = device_value<cl_bitfield>(t, float_capabilities_query(type));
      for (std::size_t i = 0; i < macros.size(); ++i) {
        if (macros[i].type != type) continue;
        const cl_uint is_reported = (capabilities & macros[i].capability) != 0 ? 1 : 0;
        t.expect_equal(defined[i], is_reported, {fmt::format("defined({})", macros[i].name)});
        if (defined[i] == 0 || type == ref::f32) continue;
        t.expect(has(t, type == ref::f16 ? needs::fp16() : needs::fp64()),
                 fmt::format("a device with {} has {}", macros[i].name, type.name));
      }
    });
  }
}

void check_queries(Test& t) {
  for (const ref::Scalar type : ref::float_types) {
    t.subcase("type", type.name, [&] {
      query_value<cl_bitfield>(
          t, UTEST_QUERY(clGetDeviceInfo, t.device().id(), float_capabilities_query(type)));
    });
  }
}

const Register queries{{.name = "ext.float_atomics.capabilities",
                        .rule = "The device answers with a bit-field for each floating-point type.",
                        .needs = {needs::extension("cl_ext_float_atomics")}},
                       check_queries};

const Register macros{
    {.name = "ext.float_atomics.feature_macros",
     .rule = "The compiler defines the feature macros of the operations that the device reports.",
     .needs = {needs::extension("cl_ext_float_atomics"), {"OpenCL C 3.0", has_opencl_c_3}}},
    check_macros};

}  // namespace
}  // namespace utest::atomic
