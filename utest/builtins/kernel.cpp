#include "utest/builtins/kernel.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace utest::builtins {
namespace {

constexpr std::size_t max_arguments = 4;
constexpr std::size_t largest_vector = 128;

// Vectors of three lie without padding, so that all widths can share their inputs.

std::string load(const Overload& overload, const ref::Operand& operand, std::string_view buffer) {
  if (operand.uniform)
    return fmt::format("((global const {} *){})[i * {}]", operand.type.name, buffer,
                       overload.width);
  if (overload.elements_of(operand) == 3)
    return fmt::format("vload3(i, (global const {} *){})", operand.type.name, buffer);
  return fmt::format("((global const {} *){})[i]", overload.type_of(operand), buffer);
}

std::string store(const Overload& overload, const ref::Operand& operand, std::string_view value,
                  std::string_view buffer) {
  if (overload.elements_of(operand) == 3)
    return fmt::format("vstore3({}, i, (global {} *){});", value, operand.type.name, buffer);
  return fmt::format("((global {} *){})[i] = {};", overload.type_of(operand), buffer, value);
}

/// Declares p, and gives its target a value that is seldom the right one.
std::vector<std::string> pointer_lines(const Overload& overload) {
  const std::string type = overload.type_of(overload.operation->results[1]);
  const std::string target = overload.space == "private" ? "&own"
                             : overload.space == "local"
                                 ? fmt::format("(local {} *)shared + get_local_id(0)", type)
                                 : fmt::format("(global {} *)scratch + i", type);
  const bool is_generic = overload.operation->pointer == ref::Pointer::generic;
  std::vector<std::string> lines;
  if (overload.space == "private") lines.push_back(type + " own;");
  lines.push_back(
      fmt::format("{} {} *p = {};", is_generic ? "generic" : overload.space, type, target));
  lines.push_back(fmt::format("*p = ({})(-777);", type));
  return lines;
}

std::vector<std::string> statements_of(const Overload& overload) {
  const ref::Operation& operation = *overload.operation;
  std::vector<std::string> lines;
  if (!operation.pragma.empty()) lines.push_back("#pragma " + operation.pragma);
  for (std::size_t index = 0; index < operation.arguments.size(); ++index) {
    const ref::Operand& argument = operation.arguments[index];
    const char name = static_cast<char>('a' + index);
    lines.push_back(argument.in_memory
                        ? "global const half *in = (global const half *)in0;"
                        : fmt::format("{} {} = {};", overload.type_of(argument), name,
                                      load(overload, argument, fmt::format("in{}", index))));
  }
  const ref::Operand& result = operation.results[0];
  if (result.in_memory) {
    lines.insert(lines.end(),
                 {"global half *out = (global half *)out0;", overload.expression() + ";"});
    return lines;
  }
  if (!overload.space.empty())
    std::ranges::move(pointer_lines(overload), std::back_inserter(lines));
  lines.push_back(
      fmt::format("const {} result = {};", overload.type_of(result), overload.expression()));
  lines.push_back(store(overload, result, "result", "out0"));
  if (!overload.space.empty()) lines.push_back(store(overload, operation.results[1], "*p", "out1"));
  return lines;
}

}  // namespace

std::size_t group_size(const Capabilities& device) {
  const std::uint64_t fitting_local_memory = device.local_memory / (2 * largest_vector);
  return std::clamp<std::uint64_t>(std::min(device.max_work_group_size, fitting_local_memory), 1,
                                   64);
}

Placement ProgramWriter::add(std::span<const Overload> overloads, bool much_code) {
  // Some compilers take minutes over a larger kernel, and a SIMD processor may step through all its
  // cases.
  const std::size_t max_cases = much_code ? ref::all_widths.size() : 24;
  Placement placement;
  for (const Overload& overload : overloads) {
    const std::size_t wanted = placement.empty() ? overloads.size() : 1;
    if (kernels_.empty() || kernels_.back().count + wanted > max_cases) {
      kernels_.push_back({fmt::format("run{}", kernels_.size())});
    }
    placement.push_back({kernels_.back().name, kernels_.back().count});
    add_case(overload);
  }
  return placement;
}

void ProgramWriter::add_case(const Overload& overload) {
  Kernel& kernel = kernels_.back();
  kernel.cases += fmt::format("    case {}: {{\n", kernel.count++);
  for (const std::string& line : statements_of(overload))
    kernel.cases += fmt::format("      {}\n", line);
  kernel.cases += "      break;\n    }\n";

  kernel.uses_local_memory = kernel.uses_local_memory || overload.space == "local";
  for (const auto* operands : {&overload.operation->arguments, &overload.operation->results}) {
    for (const ref::Operand& operand : *operands) {
      if (operand.type == ref::f16 && !operand.in_memory) extensions_.insert("cl_khr_fp16");
      if (operand.type == ref::f64) extensions_.insert("cl_khr_fp64");
    }
  }
}

std::string ProgramWriter::text() const {
  std::string text;
  for (const std::string_view name : extensions_)
    text += fmt::format("#pragma OPENCL EXTENSION {} : enable\n", name);
  for (const Kernel& kernel : kernels_)
    text += text_of(kernel);
  return text;
}

std::string ProgramWriter::text_of(const Kernel& kernel) const {
  const std::string shared =
      fmt::format("  local uint16 shared[{}] __attribute__((aligned({})));\n",
                  2 * group_size(device_), largest_vector);
  return fmt::format(R"(
kernel void {}(uint overload, uint calls, global const uchar *in0, global const uchar *in1,
                 global const uchar *in2, global const uchar *in3, global uchar *out0,
                 global uchar *out1, uint offset0, uint offset1, global uchar *scratch) {{
{}  const size_t i = get_global_id(0);
  if (i >= calls) return;
  out0 += offset0;
  out1 += offset1;
  switch (overload) {{
{}  }}
}}
)",
                     kernel.name, kernel.uses_local_memory ? shared : "", kernel.cases);
}

std::size_t scratch_size(const ref::Operation& operation, std::size_t cases) {
  // A vector of three takes the room of four.
  return operation.pointer == ref::Pointer::none ? 0
                                                 : 2 * cases * bytes_per_case(operation.results[1]);
}

BuiltinKernel::BuiltinKernel(Device& device, const cl::Program& program, Placement placement)
    : placement_(std::move(placement)), group_size_(group_size(device.capabilities())) {
  for (const KernelCase& place : placement_) {
    const auto [entry, is_new] = kernels_.try_emplace(place.kernel, program, place.kernel.c_str());
    if (is_new) group_size_ = device.group_size_up_to(group_size_, entry->second);
  }
}

Range BuiltinKernel::prepare(const Overload& overload, std::size_t calls,
                             const LaunchMemory& memory) const {
  std::vector<cl_mem> in = memory.arguments;
  in.resize(max_arguments, memory.arguments.front());
  cl_mem scratch = memory.scratch == nullptr ? memory.results.front() : memory.scratch;
  set_arguments(handle(overload),
                {placement_[overload.number].number, static_cast<cl_uint>(calls), in[0], in[1],
                 in[2], in[3], memory.results.front(), memory.results.back(),
                 memory.result_offsets[0], memory.result_offsets[1], scratch});
  return {round_up(calls, group_size_), group_size_};
}

}  // namespace utest::builtins
