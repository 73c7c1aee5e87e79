#include "utest/suites/program/steps.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <thread>

namespace utest::programs {

std::string value_source() {
  return load_source("program/report_value.cl").text;
}

std::string source_for(const std::string& prelude, const std::vector<Claim>& claims) {
  std::string text = prelude + "\nkernel void report(global int *out) {\n";
  for (std::size_t i = 0; i < claims.size(); ++i)
    text += fmt::format("  out[{}] = {};\n", i, claims[i].expression);
  return text + "}\n";
}

cl::Program created(Test& t, const std::string& text) {
  t.require_online_compiler();
  return {t.context(), text};
}

cl::Program built(Test& t, const std::string& text, const std::string& options) {
  cl::Program program = created(t, text);
  require_success(t.device(), program, try_build(program, options.c_str()), "clBuildProgram");
  return program;
}

cl::Program compiled(Test& t, const std::string& text, const std::string& options,
                     const std::vector<Header>& headers) {
  cl::Program program = created(t, text);
  std::vector<cl::Program> owners;
  std::vector<cl_program> handles;
  std::vector<const char*> names;
  for (const Header& header : headers) {
    owners.push_back(created(t, header.text));
    handles.push_back(owners.back()());
    names.push_back(header.name.c_str());
  }
  const cl_int status =
      clCompileProgram(program(), 0, nullptr, options.c_str(), static_cast<cl_uint>(headers.size()),
                       headers.empty() ? nullptr : handles.data(),
                       headers.empty() ? nullptr : names.data(), nullptr, nullptr);
  require_success(t.device(), program, status, "clCompileProgram");
  return program;
}

cl::Program linked(Device& device, const std::vector<cl::Program>& inputs,
                   const std::string& options) {
  std::vector<cl_program> handles;
  for (const cl::Program& input : inputs)
    handles.push_back(input());
  cl_int status = status_not_written;
  cl::Program program(clLinkProgram(
      device.context()(), 0, nullptr, options.empty() ? nullptr : options.c_str(),
      static_cast<cl_uint>(handles.size()), handles.data(), nullptr, nullptr, &status));
  require_success(device, program, status, "clLinkProgram");
  return program;
}

cl_int try_build(const cl::Program& program, const char* options) {
  return clBuildProgram(program(), 0, nullptr, options, nullptr, nullptr);
}

cl_int try_compile(const cl::Program& program, const char* options) {
  return clCompileProgram(program(), 0, nullptr, options, 0, nullptr, nullptr, nullptr, nullptr);
}

cl_int once_kernels_are_gone(Test& t, const std::function<cl_int()>& step) {
  t.device().finish();
  const auto end = std::chrono::steady_clock::now() + t.deadline(std::chrono::seconds(3));
  cl_int status = step();
  while (status == CL_INVALID_OPERATION && std::chrono::steady_clock::now() < end) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    status = step();
  }
  return status;
}

void build(Test& t, const cl::Program& program, const char* options) {
  const cl_int status = once_kernels_are_gone(t, [&] { return try_build(program, options); });
  require_success(t.device(), program, status, "clBuildProgram");
}

void require_success(Device& device, const cl::Program& program, cl_int status, const char* call) {
  device.note_progress();
  if (status == CL_SUCCESS) return;
  if (status == CL_OUT_OF_HOST_MEMORY) throw cl::Error(status, call);
  throw Failure({.kind = FindingKind::wrong_status,
                 .subject = call,
                 .allowed = {status_value(CL_SUCCESS)},
                 .actual = status_value(status),
                 .detail = program() == nullptr ? "" : log_of(device, program)});
}

std::string log_of(const Device& device, const cl::Program& program) {
  std::size_t size = 0;
  clGetProgramBuildInfo(program(), device.id(), CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::vector<char> log(size + 1);
  clGetProgramBuildInfo(program(), device.id(), CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  return log.data();
}

std::vector<cl_int> results_of(Device& device, const cl::Kernel& kernel, std::size_t count) {
  Buffer<cl_int> out(device, Role::output, count);
  launch(device, device.queue(), kernel, {.global = {1}, .local = {1}}, {out});
  return out.read();
}

std::vector<cl_int> report_of(Device& device, const cl::Program& program, std::size_t count) {
  return results_of(device, cl::Kernel(program, "report"), count);
}

void expect_report(Test& t, const cl::Program& program, const std::vector<cl_int>& expected,
                   Location where) {
  t.expect_equal(report_of(t.device(), program, expected.size()), expected,
                 {"what the kernel reports"}, where);
}

void expect_claims(Test& t, const cl::Program& program, const std::vector<Claim>& claims,
                   Location where) {
  const std::vector<cl_int> values = report_of(t.device(), program, claims.size());
  for (std::size_t i = 0; i < claims.size(); ++i)
    t.expect_equal(values[i], claims[i].value, {claims[i].expression}, where);
}

void expect_names(Test& t, std::vector<std::string> actual, std::vector<std::string> expected,
                  std::string_view subject, Location where) {
  std::ranges::sort(actual);
  std::ranges::sort(expected);
  t.expect_text(fmt::format("{}", fmt::join(actual, ";")),
                fmt::format("{}", fmt::join(expected, ";")), subject, where);
}

std::string option_for_feature(Test& t, const Feature& feature) {
  need(t, feature);
  return modern_language_option(t);
}

Requirement float_flag(std::string name, std::uint64_t flag, bool is_set) {
  return {std::move(name), [=](const Capabilities& device) {
            return ((device.float_config & flag) != 0) == is_set;
          }};
}

}  // namespace utest::programs
