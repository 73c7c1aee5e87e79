// Runs every overload of the table at every misalignment and several offsets.
#include <algorithm>
#include <bit>

#include "utest/suites/vload/kernel_source.hpp"
#include "utest/suites/vload/trial.hpp"
#include "utest/test.hpp"

namespace utest::vload {
namespace {

/// A conversion needs a call for each of its edge values.
std::size_t calls_for(const Form& form, Level level) {
  if (level == Level::minimal) return max_width;
  if (level == Level::quick) return form.builtin.converts ? 3 * placements : placements;
  return 64 * placements;
}

/// Both are powers of two, and the same for all launches of a kernel.
struct Shape {
  std::size_t items;
  std::size_t group;
};

Shape shape_for(Test& t, const Form& form, const cl::Kernel& kernel) {
  cl_ulong constant_memory = 0;
  check_call(clGetDeviceInfo(t.device().id(), CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
                             sizeof constant_memory, &constant_memory, nullptr),
             "clGetDeviceInfo");
  const std::size_t window_bytes = window_size * form.in_memory.size;
  const auto fitting = [&](std::size_t wanted, std::uint64_t memory) {
    return std::bit_floor(std::clamp<std::uint64_t>(memory / window_bytes, 1, wanted));
  };
  const std::size_t items =
      fitting(std::min(placements, calls_for(form, t.level())), constant_memory);
  const std::size_t group = t.device().group_size_up_to(std::min(items, max_width), kernel);
  return {items, fitting(group, t.capabilities().local_memory)};
}

/// Returns what the calls made of the windows if they store, or else of the lanes.
Bytes run_trial(Test& t, const Form& form, const cl::Kernel& kernel, const Trial& trial,
                cl_uint region, cl_uint width) {
  const Shape shape = shape_for(t, form, kernel);
  const Range range{shape.items, shape.group};
  const auto local = cl::Local(shape.group * window_size * form.in_memory.size);
  const std::size_t launches = trial.starts.size() / shape.items;
  Bytes after;
  for (std::size_t launch = 0; launch < launches; ++launch) {
    const auto share_of = [&](const auto& all) {
      const std::size_t share = all.size() / launches;
      return std::span(all).subspan(launch * share, share);
    };
    Buffer<cl_uint> starts = t.input(share_of(trial.starts));
    Buffer<cl_uint> offsets = t.input(share_of(trial.offsets));
    Bytes results;
    if (form.is_store()) {
      Buffer<cl_uchar> lanes = t.input(share_of(trial.lanes));
      Buffer<cl_uchar> windows = t.in_out(share_of(trial.windows));
      t.run(kernel, range, {region, width, starts, offsets, lanes, windows, local});
      results = windows.read();
    } else {
      Buffer<cl_uchar> lanes = t.output<cl_uchar>(share_of(trial.lanes).size());
      Buffer<cl_uchar> windows = t.input(share_of(trial.windows));
      t.run(kernel, range, {region, width, starts, offsets, lanes, windows, local, windows});
      results = lanes.read();
    }
    after.insert(after.end(), results.begin(), results.end());
  }
  return after;
}

void check_overload(Test& t, const Form& form, const cl::Kernel& kernel, const Space& space,
                    std::size_t width) {
  const std::size_t calls = calls_for(form, t.level());
  const Trial trial(form, space, width, calls, t.random());
  const Bytes after = run_trial(t, form, kernel, trial, static_cast<cl_uint>(space.region), width);
  t.record(trial.check_lanes(after, Oracle(form, t.device())), calls * width);
  if (form.is_store()) t.record(trial.check_neighbours(after), calls);
}

void check_space(Test& t, const Form& form, const Space& space) {
  if (space.is_generic()) t.require(generic_address_space());
  const cl::Program program = t.batch_program([&](std::span<const std::string> tests) {
    return program_source(tests, space, t.capabilities());
  });
  const cl::Kernel kernel(program, kernel_name(form).c_str());
  for (const std::size_t width : form.widths())
    t.subcase("width", width, [&] { check_overload(t, form, kernel, space, width); });
}

void check_form(Test& t, const Form& form) {
  for (const Space& space : spaces_of(form))
    t.subcase("space", space.name, [&] { check_space(t, form, space); });
}

bool register_forms() {
  for (const Form& form : forms()) {
    TestInfo info{.name = form.test,
                  .rule = form.builtin.rule,
                  .needs = form.in_lanes.needs,
                  .covers = {"cl_khr_byte_addressable_store"},
                  .batch = form.batch};
    info.needs.push_back(needs::opencl(1, 1));  // For vectors of 3, and stores of single bytes.
    register_test(std::move(info), [&form](Test& t) { check_form(t, form); });
  }
  return true;
}

[[maybe_unused]] const bool registered = register_forms();

}  // namespace
}  // namespace utest::vload
