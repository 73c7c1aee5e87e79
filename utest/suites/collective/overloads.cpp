// A test for each function and type of the table, and for some functions at each required size.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "utest/features.hpp"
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
  const std::size_t type =
      std::ranges::find(ref::all_types, instance.type) - ref::all_types.begin();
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

/// Which of a batch's programs is meant. Vectors have their own, so that a driver which lacks them
/// is still judged on scalars.
struct Variant {
  bool vectors = false;
  std::size_t required_size = 0;
};

/// Compiling is the cost. So below the full level each type takes its turn with a third of the
/// cluster sizes, and with one vector width where only some members call.
std::vector<Overload> overloads_for(Test& t, const Instance& instance, bool diverge,
                                    Variant variant) {
  const std::vector<Overload> all = overloads_of(instance, t.capabilities());
  const std::size_t turn = &instance - instances().data();
  const auto is_wanted = [&](std::size_t i) {
    if ((all[i].width > 1) != variant.vectors) return false;
    if (variant.required_size != 0) return all[i].cluster_size <= variant.required_size;
    if (t.level() >= Level::full) return true;
    if (all[i].cluster_size != 0) return i % 3 == turn % 3;
    return !diverge || i == 0 || i == 1 + turn % (all.size() - 1);
  };
  std::vector<Overload> wanted;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (is_wanted(i)) wanted.push_back(all[i]);
  }
  return wanted;
}

Source source_of(Test& t, std::span<const std::string> tests, Variant variant) {
  std::map<std::string, std::string> cases_by_kernel;
  for (const std::string& test : tests) {
    const Instance& instance = instance_named(test);
    for (const bool diverge : divergences_of(instance)) {
      const std::vector<Overload> overloads = overloads_for(t, instance, diverge, variant);
      for (std::size_t i = 0; i < overloads.size(); ++i) {
        cases_by_kernel[kernel_name(instance, diverge)] +=
            fmt::format("  {}_CALL({}, {}, {}, {})\n", diverge ? "SOME" : "ALL",
                        number_of(instance, i), overloads[i].argument().name(),
                        overloads[i].result().name(), overloads[i].expression());
      }
    }
  }
  const Scope scope = instance_named(tests.front()).function->family.scope;
  std::string kernels;
  for (const auto& [name, cases] : cases_by_kernel)
    kernels +=
        fmt::format("\nBEGIN_KERNEL({}, {})\n{}END_KERNEL\n", name, place_macro(scope), cases);
  return program_of(t.capabilities(), scope, "collective/collective_overloads.cl", kernels,
                    variant.required_size);
}

void check_on_grid(Test& t, const std::vector<Overload>& overloads, const cl::Kernel& kernel,
                   const Grid& grid, bool diverge) {
  Layout layout = layout_of(t, kernel, grid);
  const std::size_t max_size = layout.rosters().front().max_size;
  const Function& function = overloads.front().function();
  if (model::reads_bit_field(function.action) || model::makes_bit_field(function.action)) {
    need(max_size <= model::bit_field_size, "sub-groups that fit into a uint4");
  }
  if (function.operands == Operands::constant_index) {
    need(max_size > constant_index, fmt::format("sub-groups of more than {}", constant_index));
  }

  for (std::size_t i = 0; i < overloads.size(); ++i) {
    const Overload& overload = overloads[i];
    const auto run = [&] {
      need(overload.cluster_size <= max_size, "sub-groups as large as the cluster");
      run_trial(t, kernel, layout, overload, number_of(*overload.instance, i), diverge);
    };
    if (overload.cluster_size != 0) {
      t.subcase("cluster", overload.cluster_size, run);
    } else if (overload.width > 1) {
      t.subcase("width", overload.width, run);
    } else {
      run();
    }
  }
}

cl::Program program_for(Test& t, Variant variant) {
  try {
    return t.batch_program(
        [&](std::span<const std::string> tests) { return source_of(t, tests, variant); });
  } catch (const Failure& failure) {
    if (variant.required_size == 0 || failure.finding().kind != FindingKind::build_failure) throw;
    // cl_intel_required_subgroup_size lets a device refuse a construct at some of its sizes.
    throw Skip("needs a compiler that takes this function at a required sub-group size");
  }
}

void check_variant(Test& t, const Instance& instance, Variant variant) {
  const cl::Program program = program_for(t, variant);
  const auto check = [&](bool diverge) {
    const std::vector<Overload> overloads = overloads_for(t, instance, diverge, variant);
    const cl::Kernel kernel(program, kernel_name(instance, diverge).c_str());
    for_each_grid(t, kernel, grids_of(instance, variant.required_size),
                  [&](const Grid& grid) { check_on_grid(t, overloads, kernel, grid, diverge); });
  };
  if (!instance.function->family.may_diverge) return check(false);
  t.subcase("callers", "all", [&] { check(false); });
  t.subcase("callers", "some", [&] { check(true); });
}

void check_instance(Test& t, const Instance& instance) {
  if (instance.types.vector_widths.empty()) return check_variant(t, instance, {});
  t.subcase("form", "scalar", [&] { check_variant(t, instance, {}); });
  t.subcase("form", "vector", [&] {
    require(t.capabilities(), instance.types.vector_needs);
    check_variant(t, instance, {.vectors = true});
  });
}

std::string rule_of(const Function& function) {
  return fmt::format("{} {}.", function.name, function.rule);
}

/// Small enough to build in a few seconds. Shuffles of vectors take the longest.
std::string batch_of(const Instance& instance) {
  const Family& family = instance.function->family;
  if (family.may_diverge && !instance.types.vector_widths.empty()) {
    return fmt::format("collective.{}.{}", family.name, instance.type.name);
  }
  return fmt::format("collective.{}.{}", family.name, instance.type.bits);
}

void register_instances() {
  for (const Instance& instance : instances()) {
    register_test({.name = instance.test,
                   .rule = rule_of(*instance.function),
                   .needs = instance.needs(),
                   .batch = batch_of(instance)},
                  [&instance](Test& t) { check_instance(t, instance); });
  }
  for (const std::string_view test : sampled_tests) {
    const Instance& instance = instance_named(test);
    TestInfo info{.name = required_size_test(instance),
                  .rule = "At any required sub-group size, " + rule_of(*instance.function),
                  .needs = instance.needs(),
                  .batch = "collective.required_size"};
    info.needs.push_back(needs::extension("cl_intel_required_subgroup_size"));
    register_test(std::move(info), [&instance](Test& t) {
      for_each_required_size(
          t, [&](std::size_t size) { check_variant(t, instance, {.required_size = size}); });
    });
  }
}

const RegisterLater tests{register_instances};

}  // namespace
}  // namespace utest::collective
