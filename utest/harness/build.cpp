#include "utest/harness/build.hpp"

#include <fmt/format.h>

#include "utest/harness/text.hpp"

namespace utest {
namespace {

std::string build_log(const Device& device, const cl::Program& program) {
  std::size_t size = 0;
  clGetProgramBuildInfo(program(), device.id(), CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::vector<char> log(size + 1);
  clGetProgramBuildInfo(program(), device.id(), CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  const std::string_view text = trimmed(log.data());
  return std::string(text.empty() ? "The driver gave no build log." : text);
}

cl::Program built(Device& device, cl::Program program, const Source& source) {
  cl_device_id id = device.id();
  const cl_int status = clBuildProgram(program(), 1, &id, source.options.c_str(), nullptr, nullptr);
  device.note_progress();
  if (status == CL_SUCCESS) return program;
  if (status == CL_OUT_OF_HOST_MEMORY) throw cl::Error(status, "clBuildProgram");

  Finding finding{.kind = FindingKind::build_failure,
                  .subject = source.name,
                  .actual = status_value(status),
                  .detail = build_log(device, program)};
  if (!source.options.empty()) finding.inputs.push_back({"options", Value::of(source.options)});
  throw BuildFailure(std::move(finding), source.text);
}

}  // namespace

cl::Program build_from_source(Device& device, const Source& source) {
  require(device.capabilities(), {needs::compiler()});
  device.rely_on(Ability::build);
  cl::Program program = built(device, cl::Program(device.context(), source.text), source);
  if (!source.via_binary) return program;

  const Bytes binary = binary_of(program);
  program = cl::Program();
  return build_from_binary(device, source, binary);
}

cl::Program build_from_binary(Device& device, const Source& source,
                              std::span<const std::uint8_t> binary) {
  const Source described{fmt::format("the binary of {}", source.name), source.text, source.options};
  return built(device, program_from_binary(device, binary), described);
}

cl::Program build_from_il(Device& device, const Source& source, std::span<const std::uint8_t> il) {
  auto* create = &clCreateProgramWithIL;
  if (device.capabilities().platform_version < Version{2, 1}) {
    require(device.capabilities(), {needs::extension("cl_khr_il_program")});
    create = reinterpret_cast<decltype(create)>(
        clGetExtensionFunctionAddressForPlatform(device.platform(), "clCreateProgramWithILKHR"));
    check_call(create == nullptr ? CL_INVALID_OPERATION : CL_SUCCESS,
               "the search for clCreateProgramWithILKHR");
  }
  cl_int status = status_not_written;
  cl::Program program(create(device.context()(), il.data(), il.size(), &status));
  check_call(status, "clCreateProgramWithIL");
  return built(device, program, source);
}

Bytes binary_of(const cl::Program& program) {
  Bytes binary = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
  // The size is 0 where "a binary is not available", which the specification allows.
  if (binary.empty()) throw Skip("needs a driver that returns program binaries");
  return binary;
}

cl::Program program_from_binary(Device& device, std::span<const std::uint8_t> binary) {
  cl_device_id id = device.id();
  const std::size_t size = binary.size();
  const unsigned char* data = binary.data();
  cl_int binary_status = status_not_written;
  cl_int status = status_not_written;
  cl_program handle =
      clCreateProgramWithBinary(device.context()(), 1, &id, &size, &data, &binary_status, &status);
  check_call(status, "clCreateProgramWithBinary");
  cl::Program program(handle);
  check_call(binary_status, "clCreateProgramWithBinary (in binary_status)");
  return program;
}

}  // namespace utest
