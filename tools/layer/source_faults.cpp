#include "tools/layer/source_faults.hpp"

#include <cstring>
#include <functional>
#include <map>
#include <mutex>

#include "tools/layer/kernel_change.hpp"
#include "tools/layer/objects.hpp"
#include "tools/layer/trace.hpp"

namespace utest::layer {
namespace {

/// Only the programs that get this option see the prelude, so that it can break no others.
constexpr std::string_view prelude_switch = "UTEST_WITH_PRELUDE";

struct State {
  std::mutex mutex;
  /// What the caller gave, by what the driver got. Unlike handles, texts are never reused.
  std::map<std::string, std::string> originals;
  std::map<cl_program, std::string> digests;
  std::function<std::string(const std::string&)> change_source;
  /// Runs before a build, and returns its options.
  std::function<const char*(cl_program, const char*)> before_build;
};
State& state = *new State;  // Never freed, since drivers outlive static objects.

const char* disguise(const std::string& changed, const std::string& original) {
  const std::scoped_lock lock(state.mutex);
  return state.originals.insert_or_assign(changed, original).first->first.c_str();
}

const std::string* original_of(const std::string& text) {
  const std::scoped_lock lock(state.mutex);
  const auto found = state.originals.find(text);
  return found == state.originals.end() ? nullptr : &found->second;
}

cl_int answer(const std::string& text, std::size_t room, void* value, std::size_t* size) {
  if (value != nullptr && room <= text.size()) return CL_INVALID_VALUE;
  if (value != nullptr) std::memcpy(value, text.c_str(), text.size() + 1);
  if (size != nullptr) *size = text.size() + 1;
  return CL_SUCCESS;
}

cl_program create_changed(cl_context context, cl_uint count, const char** pieces,
                          const std::size_t* lengths, cl_int* status) {
  std::string source;
  bool is_valid = count != 0;
  for (cl_uint piece = 0; piece < count && is_valid; ++piece) {
    is_valid = at(pieces, piece) != nullptr;
    const std::size_t length = at(lengths, piece);
    if (is_valid) source.append(pieces[piece], length != 0 ? length : std::strlen(pieces[piece]));
  }
  const std::string changed = state.change_source(source);
  if (!is_valid || changed == source)
    return driver.clCreateProgramWithSource(context, count, pieces, lengths, status);
  const char* text = disguise(changed, source);
  return driver.clCreateProgramWithSource(context, 1, &text, nullptr, status);
}

void change_sources(cl_icd_dispatch& table, std::function<std::string(const std::string&)> how) {
  state.change_source = std::move(how);
  table.clCreateProgramWithSource = create_changed;
  table.clGetProgramInfo = [](cl_program program, cl_uint name, auto... rest) {
    const std::string* source =
        name == CL_PROGRAM_SOURCE ? original_of(source_of(program)) : nullptr;
    if (source != nullptr) return answer(*source, rest...);
    return driver.clGetProgramInfo(program, name, rest...);
  };
}

std::string with_prelude(const std::string& prelude, const std::string& source) {
  // The guard is for headers, which are programs too.
  return "#ifndef UTEST_PRELUDE\n#define UTEST_PRELUDE\n" + prelude + "\n#endif\n#line 1\n" +
         source;
}

cl_int traced_build(cl_int status) {
  if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_COMPILE_PROGRAM_FAILURE)
    trace::note(trace::broke);
  return status;
}

void watch_builds(cl_icd_dispatch& table, std::function<const char*(cl_program, const char*)> how) {
  state.before_build = std::move(how);
  table.clBuildProgram = [](cl_program program, cl_uint count, const cl_device_id* devices,
                            const char* options, auto... rest) {
    options = state.before_build(program, options);
    return traced_build(driver.clBuildProgram(program, count, devices, options, rest...));
  };
  table.clCompileProgram = [](cl_program program, cl_uint count, const cl_device_id* devices,
                              const char* options, auto... rest) {
    options = state.before_build(program, options);
    return traced_build(driver.clCompileProgram(program, count, devices, options, rest...));
  };
}

std::string text_of(const char* options) {
  return options == nullptr ? "" : options;
}

void trace_use(cl_program program) {
  const std::scoped_lock lock(state.mutex);
  const auto found = state.digests.find(program);
  if (found != state.digests.end()) trace::note(trace::used, found->second);
}

}  // namespace

void add_prelude(cl_icd_dispatch& table, std::string text) {
  change_sources(table, [text](const std::string& source) { return with_prelude(text, source); });
}

void replace_in_source(cl_icd_dispatch& table, std::string old_text, std::string new_text) {
  change_sources(table, [old_text, new_text](std::string source) {
    for (std::size_t found = source.find(old_text); found != std::string::npos;
         found = source.find(old_text, found + new_text.size())) {
      source.replace(found, old_text.size(), new_text);
    }
    return source;
  });
}

void plant_in_programs(cl_icd_dispatch& table, const Change& change, bool as_placebo) {
  const auto* const kernels = new KernelChange(change);
  const std::string prelude = kernels->prelude(as_placebo);
  if (as_placebo && prelude.empty()) return;
  change_sources(table, [=](const std::string& source) {
    if (prelude.empty()) return kernels->rewritten(source);
    return with_prelude(std::string("#ifdef ").append(prelude_switch) + '\n' + prelude + "\n#endif",
                        source);
  });
  // A built-in's name may be in the options, so only the build can tell whether it is used.
  watch_builds(table, [=](cl_program program, const char* options) {
    const std::string* source = original_of(source_of(program));
    if (source == nullptr) return options;
    const std::string text = text_of(options) + '\n' + *source;
    if (!kernels->is_named_in(text) && !kernels->may_be_pasted_in(text)) return options;
    trace::note(trace::fired);
    if (prelude.empty()) return options;
    return disguise(std::string("-D").append(prelude_switch) + ' ' + text_of(options),
                    text_of(options));
  });
}

void survey_programs(cl_icd_dispatch& table) {
  watch_builds(table, [](cl_program program, const char* options) {
    const std::string digest = trace::save_program(text_of(options) + '\n' + source_of(program));
    trace::note(trace::used, digest);
    const std::scoped_lock lock(state.mutex);
    state.digests[program] = digest;
    return options;
  });
  // A test may launch what an earlier one built.
  table.clEnqueueNDRangeKernel = [](cl_command_queue queue, cl_kernel kernel, auto... rest) {
    const cl_int status = driver.clEnqueueNDRangeKernel(queue, kernel, rest...);
    if (status == CL_SUCCESS)
      trace_use(ask<cl_program>(driver.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM));
    return status;
  };
}

void hide_changed_options(cl_icd_dispatch& table) {
  table.clGetProgramBuildInfo = [](cl_program program, cl_device_id device, cl_uint name,
                                   auto... rest) {
    const std::string* options =
        name == CL_PROGRAM_BUILD_OPTIONS
            ? original_of(ask_text(driver.clGetProgramBuildInfo, program, device, name))
            : nullptr;
    if (options != nullptr) return answer(*options, rest...);
    return driver.clGetProgramBuildInfo(program, device, name, rest...);
  };
}

const char* replaced(const char* options, const char* old_text, const char* new_text) {
  std::string changed = text_of(options);
  const std::size_t found = changed.find(old_text);
  if (found == std::string::npos) return options;
  changed.replace(found, std::strlen(old_text), new_text);
  // The macro keeps these options apart from equal ones that the caller gives.
  return disguise(changed + " -DUTEST_CHANGED_" + digest_text(options), options);
}

std::string source_of(cl_program program) {
  return ask_text(driver.clGetProgramInfo, program, CL_PROGRAM_SOURCE);
}

}  // namespace utest::layer
