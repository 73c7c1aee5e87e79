// OpenCL C, Work-Item Functions for sub-groups; Mapping Work-items Onto an ND-range; and the
// host's queries that must agree with them. Each runs with and without a required size.
#include <algorithm>
#include <map>

#include "utest/features.hpp"
#include "utest/query.hpp"
#include "utest/suites/collective/layout.hpp"

namespace utest::collective {
namespace {

using Answers = std::vector<cl_uint>;

cl::Kernel query_kernel(Test& t, std::size_t required_size) {
  const Source source = program_of(t.capabilities(), Scope::sub_group,
                                   "collective/collective_queries.cl", {}, required_size);
  return {t.device().build(source), "report_queries"};
}

/// What every work-item of a launch was told.
struct Survey {
  Survey(Test& t, cl::Kernel surveyed, Grid launched, std::size_t required)
      : kernel(std::move(surveyed)), grid(std::move(launched)), required_size(required) {
    Buffer<Place> place_buffer = t.output<Place>(grid.items());
    Buffer<cl_uint> size_buffer = t.output<cl_uint>(grid.items());
    Buffer<cl_uint> count_buffer = t.output<cl_uint>(grid.items());
    Buffer<cl_uint> enqueued_buffer = t.output<cl_uint>(grid.items());
    t.run(kernel, grid.range(), {place_buffer, size_buffer, count_buffer, enqueued_buffer});
    places = place_buffer.read();
    sizes = size_buffer.read();
    counts = count_buffer.read();
    enqueued_counts = enqueued_buffer.read();
    rosters = rosters_of(places);
    for (const Roster& roster : rosters)
      ++teams_in_group[roster.group];
  }

  [[nodiscard]] Answers reported(cl_uint Place::*field) const {
    Answers answers;
    for (const Place& place : places)
      answers.push_back(place.*field);
    return answers;
  }

  /// An answer for each work-item, from its sub-group and its rank there.
  [[nodiscard]] Answers derived(
      const std::function<std::size_t(const Roster&, std::size_t rank)>& answer) const {
    Answers answers(places.size());
    for (const Roster& roster : rosters) {
      for (std::size_t rank = 0; rank < roster.items.size(); ++rank)
        answers[roster.items[rank]] = answer(roster, rank);
    }
    return answers;
  }

  [[nodiscard]] Subject subject(std::string name) const {
    return {.name = std::move(name),
            .inputs = [this](std::size_t item) { return describe(grid, places[item]); }};
  }

  /// Of the first work-group, which is a full one.
  [[nodiscard]] std::size_t team_count() const { return teams_in_group.begin()->second; }

  cl::Kernel kernel;
  Grid grid;
  std::size_t required_size;
  std::vector<Place> places;
  Answers sizes;
  Answers counts;
  Answers enqueued_counts;
  std::vector<Roster> rosters;
  std::map<std::size_t, std::size_t> teams_in_group;
};

void check_size(Test& t, const Survey& survey) {
  const auto members = [](const Roster& roster, std::size_t) { return roster.items.size(); };
  t.expect_equal(survey.sizes, survey.derived(members), survey.subject("get_sub_group_size"));
}

void check_max_size(Test& t, const Survey& survey) {
  const std::size_t expected =
      survey.required_size != 0 ? survey.required_size : survey.places.front().max_size;
  t.expect_equal(survey.reported(&Place::max_size), Answers(survey.places.size(), expected),
                 survey.subject("get_max_sub_group_size"));
  const Roster& largest = *std::ranges::max_element(
      survey.rosters, {}, [](const Roster& roster) { return roster.items.size(); });
  t.expect(largest.items.size() <= largest.max_size, "no sub-group exceeds the maximum size",
           describe(survey.grid, survey.places[largest.items.back()]));
}

void check_count(Test& t, const Survey& survey) {
  const auto teams = [&](const Roster& roster, std::size_t) {
    return survey.teams_in_group.at(roster.group);
  };
  t.expect_equal(survey.counts, survey.derived(teams), survey.subject("get_num_sub_groups"));
}

void check_enqueued_count(Test& t, const Survey& survey) {
  t.expect_equal(survey.enqueued_counts, Answers(survey.places.size(), survey.team_count()),
                 survey.subject("get_enqueued_num_sub_groups"));
}

void check_id(Test& t, const Survey& survey) {
  const auto position = [&](const Roster& roster, std::size_t) {
    return &roster - &*std::ranges::lower_bound(survey.rosters, roster.group, {}, &Roster::group);
  };
  t.expect_equal(survey.reported(&Place::team), survey.derived(position),
                 survey.subject("get_sub_group_id"));
}

void check_local_id(Test& t, const Survey& survey) {
  t.expect_equal(survey.reported(&Place::id),
                 survey.derived([](const Roster&, std::size_t rank) { return rank; }),
                 survey.subject("get_sub_group_local_id"));
}

void check_equal_sizes(Test& t, const Survey& survey) {
  for (const Roster& roster : survey.rosters) {
    const Roster& first =
        *std::ranges::lower_bound(survey.rosters, roster.group, {}, &Roster::group);
    const bool is_last = &roster + 1 == &first + survey.teams_in_group.at(roster.group);
    std::vector<NamedValue> values = describe(survey.grid, survey.places[roster.items.back()]);
    values.push_back({"its members", Value::of(roster.items.size())});
    values.push_back({"the first's", Value::of(first.items.size())});
    const bool holds = is_last ? roster.items.size() <= first.items.size()
                               : roster.items.size() == first.items.size();
    if (!t.expect(holds, "only the last sub-group differs in size, by being smaller", values))
      return;
  }
}

void check_invariance(Test& t, const Survey& survey) {
  const Grid& grid = survey.grid;
  const Survey again(t, survey.kernel, grid, survey.required_size);
  for (const auto field : {&Place::team, &Place::id}) {
    const std::string name = field == &Place::team ? "get_sub_group_id" : "get_sub_group_local_id";
    const Answers answers = survey.reported(field);
    t.expect_equal(again.reported(field), answers, survey.subject(name + " in a second launch"));

    Answers like_first_group = answers;
    for (std::size_t item = 0; item < answers.size(); ++item) {
      const std::size_t group = item % grid.columns() / grid.shape[0];
      if (grid.is_full(group)) like_first_group[item] = answers[item - group * grid.shape[0]];
    }
    t.expect_equal(answers, like_first_group, survey.subject(name + " in another work-group"));
  }
}

using InfoFunction = decltype(&clGetKernelSubGroupInfo);

InfoFunction extension_function(Test& t) {
  void* address =
      clGetExtensionFunctionAddressForPlatform(t.device().platform(), "clGetKernelSubGroupInfoKHR");
  if (address == nullptr) throw Failure({.subject = "the platform has clGetKernelSubGroupInfoKHR"});
  return reinterpret_cast<InfoFunction>(address);
}

void check_host_answers(Test& t, const Survey& survey, const char* call, InfoFunction function) {
  const Shape& shape = survey.grid.shape;
  const auto expect = [&](cl_kernel_sub_group_info name, const char* text, std::size_t expected) {
    const Query query = bind_query(call, function, survey.kernel(), t.device().id(), name,
                                   shape.size() * sizeof(std::size_t), shape.data());
    const auto inputs = [&](std::size_t) {
      return std::vector<NamedValue>{{"local size", Value::of(survey.grid.text())}};
    };
    t.expect_equal(query_value<std::size_t>(t, query), expected, {.name = text, .inputs = inputs});
  };
  expect(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, "CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE",
         survey.places.front().max_size);
  expect(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, "CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE",
         survey.team_count());
}

const Requirement extension_query{"cl_khr_subgroups or cl_intel_subgroups",
                                  [](const Capabilities& device) {
                                    return device.extensions.contains("cl_khr_subgroups") ||
                                           device.extensions.contains("cl_intel_subgroups");
                                  }};
const Requirement required_sizes = needs::extension("cl_intel_required_subgroup_size");

struct Check {
  std::string name;
  std::string rule;
  std::function<void(Test&, const Survey&)> run;
  std::vector<Requirement> needs{};
};

const std::vector<Check> checks{
    {.name = "get_sub_group_size",
     .rule = "get_sub_group_size counts the work-items that share a sub-group's id.",
     .run = check_size},
    {.name = "get_max_sub_group_size",
     .rule = "get_max_sub_group_size is the same throughout a launch, is the required size if the "
             "kernel has one, and no sub-group is larger.",
     .run = check_max_size},
    {.name = "get_num_sub_groups",
     .rule = "get_num_sub_groups counts the sub-groups of the work-group, a partial one too.",
     .run = check_count},
    {.name = "get_enqueued_num_sub_groups",
     .rule = "get_enqueued_num_sub_groups counts the sub-groups of a full work-group.",
     .run = check_enqueued_count,
     .needs = {sub_groups_in_c2()}},
    {.name = "get_sub_group_id",
     .rule = "The sub-groups of a work-group are numbered from 0, without gaps.",
     .run = check_id},
    {.name = "get_sub_group_local_id",
     .rule = "The members of a sub-group are numbered from 0, without gaps or repeats.",
     .run = check_local_id},
    {.name = "mapping.equal_sizes",
     .rule = "The sub-groups of a work-group have one size, except that the last may be smaller.",
     .run = check_equal_sizes},
    {.name = "mapping.invariant",
     .rule = "Work-items map to sub-groups alike in every full work-group and every launch.",
     .run = check_invariance},
    {.name = "get_kernel_sub_group_info",
     .rule = "clGetKernelSubGroupInfo predicts the size and the number of a launch's sub-groups.",
     .run =
         [](Test& t, const Survey& survey) {
           check_host_answers(t, survey, "clGetKernelSubGroupInfo", clGetKernelSubGroupInfo);
         },
     .needs = {needs::opencl(2, 1), sub_groups_in_c2()}},
    {.name = "get_kernel_sub_group_info_khr",
     .rule =
         "clGetKernelSubGroupInfoKHR predicts the size and the number of a launch's sub-groups.",
     .run =
         [](Test& t, const Survey& survey) {
           check_host_answers(t, survey, "clGetKernelSubGroupInfoKHR", extension_function(t));
         },
     .needs = {extension_query}},
};

void run_check(Test& t, const Check& check, std::size_t required_size) {
  const cl::Kernel kernel = query_kernel(t, required_size);
  for_each_grid(t, kernel, {.required_size = required_size},
                [&](const Grid& grid) { check.run(t, Survey(t, kernel, grid, required_size)); });
}

void register_checks() {
  for (const Check& check : checks) {
    TestInfo info{.name = "collective." + check.name,
                  .rule = check.rule,
                  .needs = check.needs,
                  .batch = "collective.queries"};
    info.needs.push_back(needs::subgroups());
    register_test(info, [&check](Test& t) { run_check(t, check, 0); });

    // The extension guarantees no value of get_sub_group_size under a required size.
    if (check.name == "get_sub_group_size") continue;
    info.name = "collective.intel_reqd_sub_group_size." + check.name;
    info.needs.push_back(required_sizes);
    register_test(info, [&check](Test& t) {
      for_each_required_size(t, [&](std::size_t size) { run_check(t, check, size); });
    });
  }
}

const RegisterLater check_tests{register_checks};

void listed_sizes(Test& t) {
  const std::vector<std::size_t> sizes = query_array<std::size_t>(
      t, UTEST_QUERY(clGetDeviceInfo, t.device().id(), CL_DEVICE_SUB_GROUP_SIZES_INTEL));
  t.expect(!sizes.empty(), "the device lists a size");
  t.expect(std::ranges::count(sizes, 0) == 0, "every listed size is at least 1");
}

const Register listed_sizes_test{
    {.name = "collective.intel_reqd_sub_group_size.listed_sizes",
     .rule = "CL_DEVICE_SUB_GROUP_SIZES_INTEL lists sizes that a sub-group can have.",
     .needs = {needs::subgroups(), required_sizes}},
    listed_sizes};

void compiled_size(Test& t) {
  const bool is_core = features::sub_groups.is_present(t);
  const InfoFunction function = is_core ? clGetKernelSubGroupInfo : extension_function(t);
  const auto check = [&](std::size_t size) {
    const cl::Kernel kernel = query_kernel(t, size);
    const Query query =
        bind_query(is_core ? "clGetKernelSubGroupInfo" : "clGetKernelSubGroupInfoKHR", function,
                   kernel(), t.device().id(), CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, 0, nullptr);
    t.expect_equal(query_value<std::size_t>(t, query), size,
                   {"CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL"});
  };
  t.subcase("size", "any", [&] { check(0); });
  for_each_required_size(t, check);
}

const Register compiled_size_test{
    {.name = "collective.intel_reqd_sub_group_size.compiled_size",
     .rule = "A kernel reports the sub-group size that it requires, or else 0.",
     .needs = {needs::subgroups(), required_sizes},
     .batch = "collective.queries"},
    compiled_size};

void spill_size(Test& t) {
  const cl::Kernel kernel = query_kernel(t, 0);
  query_value<cl_ulong>(t, UTEST_QUERY(clGetKernelWorkGroupInfo, kernel(), t.device().id(),
                                       CL_KERNEL_SPILL_MEM_SIZE_INTEL));
}

const Register spill_size_test{
    {.name = "collective.intel_reqd_sub_group_size.spill_size",
     .rule = "CL_KERNEL_SPILL_MEM_SIZE_INTEL is answered with a cl_ulong.",
     .needs = {needs::subgroups(), required_sizes},
     .batch = "collective.queries"},
    spill_size};

}  // namespace
}  // namespace utest::collective
