// A test for each function and type of the table, and for some functions at each required size.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "utest/suites/collective/trial.hpp"

namespace utest::collective {
namespace {

constexpr std::string_view required_size_prefix = "collective.intel_reqd_sub_group_size.";

/// One of each kind runs at every size that a kernel may require.
constexpr std::string_view sampled_tests[] = {
    "collective.sub_group_any",
    "collective.sub_group_broadcast.int",
    "collective.sub_group_reduce_add.int",
    "collective.sub_group_scan_exclusive_min.int",
    "collective.sub_group_ballot",
    "collective.sub_group_shuffle_xor.int",
    "collective.sub_group_non_uniform_scan_inclusive_add.int",
    "collective.sub_group_clustered_reduce_max.int",
    "collective.sub_group_rotate.int",
    "collective.intel_sub_group_shuffle_down.int",
};

std::string required_size_test(const Instance& instance) {
  return std::string(required_size_prefix) + instance.function->name;
}

/// By the names of both kinds of test.
const Instance& instance_named(std::string_view test) {
  static const auto by_name = [] {
    std::map<std::string, const Instance*, std::less<>> map;
    for (const Instance& instance : instances()) {
      map[instance.test] = &instance;
      if (std::ranges::count(sampled_tests, instance.test) != 0) {
        map[required_size_test(instance)] = &instance;
      }
    }
    return map;
  }();
  return *by_name.find(test)->second;
}

/// The functions of one type share a kernel, unless they are for groups of certain dimensions.
std::string kernel_name(const Instance& instance, bool diverge) {
  const char* callers = diverge ? "some" : "all";
  const std::size_t dimensions = instance.function->dimensions;
  if (dimensions != 0) return fmt::format("{}_call_in_{}d", callers, dimensions);
  return fmt::format("{}_call_with_{}", callers, instance.type.name);
}

/// Goes round with the types, so that each function meets groups of every dimension.
GridChoice grids_of(const Instance& instance, std::size_t required_size) {
  const std::size_t dimensions = instance.function->dimensions;
  if (dimensions != 0) return {.dimensions = dimensions, .other_dimensions_are_legal = false};
  const std::size_t type = std::ranges::find(ref::all_types, instance.type) - ref::all_types.begin();
  return {.dimensions = 1 + type % 3, .required_size = required_size};
}

/// Selects an overload in its kernel, and does not depend on the other tests in the program.
cl_uint number_of(const Instance& instance, std::size_t position) {
  constexpr std::size_t most_overloads = 8;
  return (&instance - instances().data()) * most_overloads + position;
}

std::vector<bool> divergences_of(const Instance& instance) {
  if (instance.function->family.may_diverge) return {false, true};
  return {false};
}

std::vector<Overload> overloads_at(const Instance& instance, const Capabilities& device,
                                   std::size_t required_size) {
  std::vector<Overload> overloads = overloads_of(instance, device);
  if (required_size == 0) return overloads;
  std::erase_if(overloads, [&](const Overload& overload) {
    return overload.width > 1 || overload.cluster_size > required_size;
  });
  return overloads;
}

Source source_of(std::span<const std::string> tests, const Capabilities& device,
                 std::size_t required_size) {
  std::map<std::string, std::string> cases_by_kernel;
  for (const std::string& test : tests) {
    const Instance& instance = instance_named(test);
    const std::vector<Overload> overloads = overloads_at(instance, device, required_size);
    for (const bool diverge : divergences_of(instance)) {
      std::string& cases = cases_by_kernel[kernel_name(instance, diverge)];
      for (std::size_t i = 0; i < overloads.size(); ++i) {
        cases += fmt::format("  {}_CALL({}, {}, {}, {})\n", diverge ? "SOME" : "ALL",
                             number_of(instance, i), overloads[i].argument().name(),
                             overloads[i].result().name(), overloads[i].expression());
      }
    }
  }
  const Scope scope = instance_named(tests.front()).function->family.scope;
  std::string kernels;
  for (const auto& [name, cases] : cases_by_kernel)
    kernels += fmt::format("\nBEGIN_KERNEL({}, {})\n{}END_KERNEL\n", name, place_macro(scope), cases);
  return program_of(device, scope, "collective/collective_overloads.cl", kernels, required_size);
}

void check_on_grid(Test& t, const std::vector<Overload>& overloads, const cl::Kernel& kernel,
                   const Grid& grid, bool diverge) {
  Layout layout = layout_of(t, kernel, grid);
  const std::size_t max_size = layout.rosters().front().max_size;
  const model::Action action = overloads.front().function().action;
  const bool has_bit_field = model::reads_bit_field(action) || model::makes_bit_field(action);
  if (has_bit_field && max_size > model::bit_field_size) return;

  for (std::size_t i = 0; i < overloads.size(); ++i) {
    const Overload& overload = overloads[i];
    const auto run = [&] {
      run_trial(t, kernel, layout, overload, number_of(*overload.instance, i), diverge);
    };
    if (overload.cluster_size != 0) {
      if (overload.cluster_size <= max_size) t.subcase("cluster", overload.cluster_size, run);
    } else if (overloads.size() > 1) {
      t.subcase("width", overload.width, run);
    } else {
      run();
    }
  }
}

cl::Program program_for(Test& t, std::size_t required_size) {
  try {
    return t.batch_program([&](std::span<const std::string> tests) {
      return source_of(tests, t.capabilities(), required_size);
    });
  } catch (const Failure& failure) {
    if (required_size == 0 || failure.finding().kind != FindingKind::build_failure) throw;
    // cl_intel_required_subgroup_size lets a device refuse a construct at some of its sizes.
    throw Skip("needs a compiler that takes this function at a required sub-group size");
  }
}

void check_instance(Test& t, const Instance& instance, std::size_t required_size) {
  const cl::Program program = program_for(t, required_size);
  const std::vector<Overload> overloads = overloads_at(instance, t.capabilities(), required_size);
  const auto check = [&](bool diverge) {
    const cl::Kernel kernel(program, kernel_name(instance, diverge).c_str());
    for_each_grid(t, kernel, grids_of(instance, required_size),
                  [&](const Grid& grid) { check_on_grid(t, overloads, kernel, grid, diverge); });
  };
  if (!instance.function->family.may_diverge) return check(false);
  t.subcase("callers", "all", [&] { check(false); });
  t.subcase("callers", "some", [&] { check(true); });
}

std::string rule_of(const Function& function) {
  return fmt::format("{} {}.", function.name, function.rule);
}

void register_instances() {
  for (const Instance& instance : instances()) {
    register_test({.name = instance.test,
                   .rule = rule_of(*instance.function),
                   .needs = instance.needs(),
                   .batch = "collective." + instance.function->family.name},
                  [&instance](Test& t) { check_instance(t, instance, 0); });
  }
  for (const std::string_view test : sampled_tests) {
    const Instance& instance = instance_named(test);
    TestInfo info{.name = required_size_test(instance),
                  .rule = "At any required sub-group size, " + rule_of(*instance.function),
                  .needs = instance.needs(),
                  .batch = "collective.required_size"};
    info.needs.push_back(needs::extension("cl_intel_required_subgroup_size"));
    register_test(std::move(info), [&instance](Test& t) {
      for_each_required_size(t, [&](std::size_t size) { check_instance(t, instance, size); });
    });
  }
}

const RegisterLater tests{register_instances};

}  // namespace
}  // namespace utest::collective
