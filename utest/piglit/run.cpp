#include "utest/piglit/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "utest/harness/build.hpp"
#include "utest/harness/execution.hpp"
#include "utest/harness/text.hpp"
#include "utest/piglit/bindings.hpp"
#include "utest/piglit/judge.hpp"

namespace utest::piglit {
namespace {

Location place(const TestFile& file, int line) {
  return {file.path.c_str(), line};
}

/// Adds the line of the file to the failure of a step, which may well be the file's fault.
template <class Step>
auto at_line(const TestFile& file, int line, Step step) {
  try {
    return step();
  } catch (const Skip&) {
    throw;
  } catch (const std::exception&) {
    Finding finding = finding_for_current_exception();
    if (finding.file.empty()) {
      finding.file = file.path;
      finding.line = line;
    }
    throw Failure(std::move(finding));
  }
}

void require_platform_extensions(const Test& t, const TestFile& file) {
  if (file.platform_extensions.empty()) return;
  const cl::Platform platform(t.device().platform());
  const std::vector<std::string> offered = split(platform.getInfo<CL_PLATFORM_EXTENSIONS>(), " ");
  for (const std::string& name : file.platform_extensions) {
    if (std::ranges::count(offered, name) == 0) throw Skip("needs a platform with " + name);
  }
}

/// The newest language that the device supports in full, which on OpenCL 3.0 may be 1.2.
Version stated_c_version(const Device& device) {
  Version version{1, 0};
  if (device.capabilities().version <= version) return version;
  std::array<char, 1024> text{};
  check_call(clGetDeviceInfo(device.id(), CL_DEVICE_OPENCL_C_VERSION, text.size() - 1, text.data(),
                             nullptr),
             "clGetDeviceInfo");
  std::sscanf(text.data(), "OpenCL C %d.%d", &version.major, &version.minor);
  return version;
}

Version choose_c_version(const Test& t, const TestFile& file) {
  const Capabilities& device = t.capabilities();
  Version chosen = std::min(stated_c_version(t.device()), device.platform_version);
  if (file.max_c_version && *file.max_c_version < chosen) {
    // A device with 3.0 need not take 2.0.
    const auto above = device.c_versions.upper_bound(*file.max_c_version);
    chosen = above == device.c_versions.begin() ? *file.max_c_version : *std::prev(above);
  }
  const Version& least = file.min_c_version;
  if (chosen < least) throw Skip(fmt::format("needs OpenCL C {}.{}", least.major, least.minor));
  return chosen;
}

std::string build_options(const TestFile& file, Version language) {
  const std::string& given = file.build_options;
  // OpenCL 1.0 has no -cl-std.
  if (language == Version{1, 0} || given.find("-cl-std") != std::string::npos) return given;
  return fmt::format("{}{}-cl-std=CL{}.{}", given, given.empty() ? "" : " ", language.major,
                     language.minor);
}

cl::Program build(const Test& t, const TestFile& file, const std::string& options) {
  if (!file.program_is_binary) return t.device().build({file.program_name, file.program, options});
  return build_from_binary(t.device(), {file.program_name, "", options}, bytes_of(file.program));
}

bool builds(const Test& t, const TestFile& file, const std::string& options) {
  try {
    build(t, file, options);
    return true;
  } catch (const BuildFailure&) {
    return false;
  } catch (const cl::Error& error) {
    if (error.err() != CL_INVALID_BINARY) throw;
    return false;
  }
}

void check_build_alone(Test& t, const TestFile& file, const std::string& options) {
  if (!file.program_is_binary) t.require_online_compiler();
  const Location where = place(file, file.config_line);
  if (file.expect_build_fail) {
    t.expect(!builds(t, file, options), "the build fails, as expect_build_fail says", {}, where);
    return;
  }
  const cl::Program program = build(t, file, options);
  if (const std::string& name = file.defaults.kernel_name; !name.empty()) {
    at_line(file, file.config_line, [&] { return cl::Kernel(program, name.c_str()); });
  }
  t.record(std::nullopt, 1, where);
  t.note("the file has no [test], so only its build is checked");
}

cl::NDRange range_of(const Sizes& sizes) {
  if (sizes.empty()) return cl::NullRange;
  if (sizes.size() == 1) return {sizes[0]};
  if (sizes.size() == 2) return {sizes[0], sizes[1]};
  return {sizes[0], sizes[1], sizes[2]};
}

void require_local_size(const Test& t, const Sizes& local_size, const cl::Kernel& kernel) {
  std::size_t items = 1;
  for (std::size_t dimension = 0; dimension < local_size.size(); ++dimension) {
    const std::size_t size = local_size[dimension];
    if (size > t.capabilities().max_work_item_sizes.at(dimension)) {
      throw Skip(fmt::format("needs work-groups of {} items in dimension {}", size, dimension));
    }
    items *= size;
  }
  if (items > t.device().work_group_limit(kernel)) {
    throw Skip(fmt::format("needs work-groups of {} items for its kernel", items));
  }
}

/// Not every driver survives a launch that lacks an argument.
void check_arguments_given(const Launch& section, const cl::Kernel& kernel) {
  const cl_uint count = kernel.getInfo<CL_KERNEL_NUM_ARGS>();
  for (cl_uint index = 0; index < count; ++index) {
    if (find_argument(section.inputs, index) || find_argument(section.outputs, index)) continue;
    throw Failure(
        {.subject = fmt::format("the [test] gives argument {} of {}", index, section.kernel_name)});
  }
}

void check_output(Test& t, const TestFile& file, const Launch& section,
                  const KernelArgument& output, const Bytes& actual) {
  const Location where = place(file, output.line);
  std::optional<Finding> finding = compare_output(output, actual);
  if (section.expect_mismatch) {
    t.expect(finding.has_value(),
             fmt::format("argument {} differs, as expect_test_fail says", output.index), {}, where);
    return;
  }
  if (accepts_anything(output)) {
    t.note(fmt::format("the tolerance on line {} accepts any result", output.line));
  }
  t.record(std::move(finding), output.lane_count(), where);
}

void run_section(Test& t, const TestFile& file, const Launch& section, const cl::Program& program) {
  const cl::Kernel kernel(program, section.kernel_name.c_str());
  require_local_size(t, section.local_size, kernel);
  check_arguments_given(section, kernel);

  Bindings bindings(t, kernel);
  for (const KernelArgument& input : section.inputs)
    at_line(file, input.line, [&] { bindings.bind_input(input); });
  for (const KernelArgument& output : section.outputs)
    at_line(file, output.line, [&] { bindings.bind_output(output); });

  const Range range{.global = range_of(section.global_size),
                    .local = range_of(section.local_size),
                    .offset = range_of(section.global_offset)};
  t.run(kernel, range, {});

  for (const KernelArgument& output : section.outputs)
    check_output(t, file, section, output, bindings.read(output));
  bindings.check_guards();
  if (section.outputs.empty()) {
    t.note(fmt::format("the [test] on line {} has no arg_out to check", section.line));
  }
}

}  // namespace

void run_file(Test& t, const TestFile& file) {
  require_platform_extensions(t, file);
  const std::string options = build_options(file, choose_c_version(t, file));
  if (file.launches.empty()) return check_build_alone(t, file, options);

  t.require(needs::little_endian());
  const cl::Program program = build(t, file, options);
  for (const Launch& section : file.launches) {
    t.subcase("test", section.label, [&] {
      at_line(file, section.line, [&] { run_section(t, file, section, program); });
    });
  }
}

}  // namespace utest::piglit
