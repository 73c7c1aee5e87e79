#include "utest/suites/vload/kernel_source.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace utest::vload {
namespace {

constexpr std::string_view preamble = R"(
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define WINDOW {window}
#define LANES {lanes}
#define IN_LOCAL {local}
#define IN_PRIVATE {private}
#define OVERLOAD(region, width) ((region) * 100 + (width))
#define COPY(unit, to_space, to, from_space, from)                      \
  for (uint i = 0; i < sizeof(in_private) / (sizeof(unit)); ++i)        \
    ((to_space unit *)to)[i] = ((from_space const unit *)from)[i]
)";

// The buffers are declared as vectors, since a pointer is aligned only to what it points to.
constexpr std::string_view kernel_outline = R"(
kernel void {name}(uint region, uint width,
    global const uint *starts, global const uint *offsets, global {lane}16 *all_lanes,
    global {storage}16 *windows, local {storage}16 *local_windows{constant_parameter}) {{
  const size_t item = get_global_id(0);
  const uint start = starts[item];
  const size_t offset = offsets[item];
  global {lane} *lanes = (global {lane} *)all_lanes + item * LANES;
  global {storage} *in_global = (global {storage} *)windows + item * WINDOW;
  local {storage} *in_local = (local {storage} *)local_windows + get_local_id(0) * WINDOW;
  {storage} in_private[WINDOW] __attribute__((aligned({alignment})));
{pointer}
  if (region == IN_LOCAL) COPY({unit}, local, in_local, global, in_global);
  if (region == IN_PRIVATE) COPY({unit}, private, in_private, global, in_global);
  switch ({selector}) {{
{cases}  }}
{copy_back}}}
)";

constexpr std::string_view copy_back = R"(
  if (region == IN_LOCAL) COPY({unit}, global, in_global, local, in_local);
  if (region == IN_PRIVATE) COPY({unit}, global, in_global, private, in_private);
)";

// The region is known only at run time, so the compiler cannot make this a named pointer.
constexpr std::string_view generic_pointer = R"(  {storage} *in_generic = in_global;
  if (region == IN_LOCAL) in_generic = in_local;
  if (region == IN_PRIVATE) in_generic = in_private;
)";

constexpr std::string_view constant_pointer =
    "  constant {storage} *in_constant = (constant {storage} *)constant_windows + item * WINDOW;\n";

std::string call(const Form& form, const Space& space, std::size_t width) {
  const std::string window = space.is_generic() ? "in_generic" : "in_" + space.qualifier;
  const std::string pointer =
      fmt::format("({} {} *){} + start", space.qualifier, form.in_memory.name, window);
  const std::string lanes = fmt::format("*(global {} *)lanes", form.vector_type(width));
  if (form.is_store())
    return fmt::format("{}({}, offset, {})", form.function(width), lanes, pointer);
  return fmt::format("{} = {}(offset, {})", lanes, form.function(width), pointer);
}

std::string named_cases(const Form& form) {
  std::string text;
  for (const Space& space : spaces_of(form)) {
    if (space.is_generic()) continue;
    for (const std::size_t width : form.widths()) {
      text += fmt::format("    case OVERLOAD({}, {}): {}; break;\n", static_cast<int>(space.region),
                          width, call(form, space, width));
    }
  }
  return text;
}

std::string generic_cases(const Form& form, const Space& space) {
  std::string text;
  for (const std::size_t width : form.widths())
    text += fmt::format("    case {}: {}; break;\n", width, call(form, space, width));
  return text;
}

std::string kernel_text(const Form& form, const Space& space) {
  // Without cl_khr_fp16 there are no variables of type half. The windows are then copied as bytes,
  // which may alias the halves that the built-in sees.
  const bool converts = form.builtin.converts;
  const std::string storage = converts ? "ushort" : form.in_memory.name;
  const std::string unit = converts ? "uchar" : storage;

  std::string pointer;
  if (space.is_generic()) {
    pointer = fmt::format(generic_pointer, fmt::arg("storage", storage));
  } else if (!form.is_store()) {
    pointer = fmt::format(constant_pointer, fmt::arg("storage", storage));
  }
  const std::string constant_parameter =
      form.is_store() ? "" : fmt::format(",\n    constant {}16 *constant_windows", storage);
  return fmt::format(
      kernel_outline, fmt::arg("name", kernel_name(form)), fmt::arg("lane", form.in_lanes.name),
      fmt::arg("storage", storage), fmt::arg("unit", unit),
      fmt::arg("alignment", max_width * form.in_memory.size),
      fmt::arg("constant_parameter", constant_parameter), fmt::arg("pointer", pointer),
      fmt::arg("selector", space.is_generic() ? "width" : "OVERLOAD(region, width)"),
      fmt::arg("cases", space.is_generic() ? generic_cases(form, space) : named_cases(form)),
      fmt::arg("copy_back", form.is_store() ? fmt::format(copy_back, fmt::arg("unit", unit)) : ""));
}

/// The option under which the device has generic pointers, or nothing.
std::string generic_option(const Capabilities& device) {
  if (device.c_features.contains("__opencl_c_generic_address_space")) return "-cl-std=CL3.0";
  return device.c_versions.contains({2, 0}) ? "-cl-std=CL2.0" : "";
}

}  // namespace

Requirement generic_address_space() {
  return {"the generic address space",
          [](const Capabilities& device) { return !generic_option(device).empty(); }};
}

std::string kernel_name(const Form& form) {
  std::string name = form.test;
  std::ranges::replace(name, '.', '_');
  return name;
}

Source program_source(std::span<const std::string> tests, const Space& space,
                      const Capabilities& device) {
  Source source;
  source.text = fmt::format(preamble, fmt::arg("window", window_size), fmt::arg("lanes", max_width),
                            fmt::arg("local", static_cast<int>(Region::local)),
                            fmt::arg("private", static_cast<int>(Region::private_)));
  for (const Form& form : forms()) {
    if (std::ranges::count(tests, form.test) == 0) continue;
    // The _half functions must work without the extension, so their programs leave it off.
    if (form.in_lanes.name == "half")
      source.text += "\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
    source.text += kernel_text(form, space);
    source.name = form.batch;
  }
  std::ranges::replace(source.name, '.', '_');
  if (space.is_generic()) {
    source.name += "_generic";
    source.options = generic_option(device);
  }
  return source;
}

}  // namespace utest::vload
