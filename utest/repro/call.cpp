// What a call does to the scene.
#include "utest/repro/call.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "utest/opencl.hpp"
#include "utest/repro/c_text.hpp"

namespace utest::repro {

RecordedCall::RecordedCall(Scene& scene, Step step, std::span<const Word> words)
    : scene_(scene),
      step_(std::move(step)),
      signature_(
          signature_of(step_.function, scene.command_buffer_version >= CL_MAKE_VERSION(0, 9, 5))),
      words_(words.begin(), words.end()) {
  step_.purpose = signature_.purpose;
  if (is_extension(step_.function)) step_.declaration = declaration_of(step_.function, signature_);
  if (is("clCreateCommandBuffer")) {
    step_.setup.push_back(
        fmt::format("require_command_buffer_version({:#x});", scene.command_buffer_version));
  }
  for (std::size_t index = 0; index < signature_.parameters.size(); ++index)
    step_.arguments.push_back(argument(index));

  const std::string& kind = signature_.result.kind;
  step_.returns_status = kind == "status";
  if (!step_.returns_status && kind != "void") {
    const std::string_view type = handle_type(kind);
    result_name_ = scene_.new_name(kind);
    step_.makes.push_back(result_name_);
    step_.assignment = type.empty() ? fmt::format("unsigned char *{} = ", result_name_)
                                    : fmt::format("{} {} = ", type, result_name_);
  }
  if (step_.purpose == Purpose::query) step_.changes.clear();
  if (is("clEnqueueRead")) {
    const Object* source = scene_.object(words_[1]);
    if (source != nullptr) std::erase(step_.changes, source->name);
  }
  note_kernel_arguments();
  note_release();
  if (is("clEnqueue")) scene_.note_command();
}

/// A launch depends on the settings that are in force, and not on all that its kernel ever had.
void RecordedCall::note_kernel_arguments() {
  Object* kernel = scene_.object(word_of("kernel"));
  if (kernel == nullptr) return;
  if (is("clSetKernelArg")) {
    step_.makes.push_back(scene_.new_name("setting"));
    Strings& setting = kernel->arguments[count_at(1)] = step_.makes;
    setting.insert(setting.end(), step_.uses.begin() + 1, step_.uses.end());
    step_.changes.clear();
  }
  if (step_.purpose != Purpose::launch && !is("clCloneKernel") && !is("clGetKernel")) return;
  std::erase(step_.changes, kernel->name);
  for (const auto& [index, setting] : kernel->arguments) {
    step_.uses.insert(step_.uses.end(), setting.begin(), setting.end());
    if (step_.purpose == Purpose::launch)
      step_.changes.insert(step_.changes.end(), setting.begin() + 1, setting.end());
  }
  for (const auto& [handle, object] : scene_.objects) {
    if (object.is_read_only) std::erase(step_.changes, object.name);
  }
}

void RecordedCall::note_release() {
  if (is_mistake()) return;
  const auto remove = [&](Word address, bool is_mapping) {
    scene_.remove_area(
        [&](const Area& area) { return area.address == address && area.is_mapping == is_mapping; },
        step_.number);
  };
  if (is("clEnqueueUnmap")) remove(word_of("pointer"), true);
  if (is("clSVMFree") || is("clMem")) remove(word_of("pointer"), false);
  if (is("clEnqueueSVMFree")) {
    for (const Word address : peek_values<Word>(words_[2], count_at(1)))
      remove(address, false);
  }
  Object* object = step_.purpose == Purpose::reference ? scene_.object(words_[0]) : nullptr;
  if (object == nullptr) return;
  object->references += is("clRetain") ? 1 : -1;
  if (object->references == 0)
    scene_.remove_area([&](const Area& area) { return area.owner == words_[0]; }, step_.number);
}

void RecordedCall::finish(Word result) {
  if (step_.returns_status) step_.status = static_cast<cl_int>(result);
  if (const Word address = word_of("status")) step_.status = peek_values<cl_int>(address, 1)[0];
  if (result != 0 && !result_name_.empty()) take_result(result);
  // Host memory that no object has taken is the test's own again.
  std::erase_if(scene_.areas, [&](const Area& area) {
    return area.step == step_.number && area.owner == 0 && area.name != result_name_;
  });
  const bool has_waited = static_cast<cl_bool>(word_of("blocking")) != CL_FALSE;
  if (has_waited || is("clFinish") || is("clWaitForEvents")) scene_.note_wait();
  if (step_.status.value_or(CL_SUCCESS) != CL_SUCCESS && !is("clCreateProgramWithBinary")) return;

  if (is("clGetProgramInfo") && static_cast<cl_uint>(words_[1]) == CL_PROGRAM_BINARIES) {
    take_binaries();
    return;
  }
  for (const Receiver& receiver : receivers_)
    take(receiver);
}

void RecordedCall::take_result(Word result) {
  const Parameter& what = signature_.result;
  if (what.kind == "address") return;
  if (!handle_type(what.kind).empty()) return take_object(result, result_name_, what.kind);

  Area area{.name = result_name_,
            .address = result,
            .step = step_.number,
            .is_mapping = what.kind == "mapped",
            .is_on_device = what.kind == "device_memory"};
  if (what.detail == "texels") {
    const auto pitch = [&](std::size_t index) { return peek_values<Word>(words_[index], 1)[0]; };
    const auto name = [&](std::size_t index) {
      return words_[index] == 0 ? "0" : step_.arguments[index].substr(1);
    };
    Rows& rows = area.rows.emplace(rows_of_region(pitch(6), pitch(7)));
    rows.in_c = fmt::format("(struct rows){{{}, {}, {}, {}}}", result_name_, name(6), name(7),
                            fmt::join(rows.extent, ", "));
    area.size = rows.extent[0] * rows.extent[1] * rows.extent[2];
  } else {
    area.size = bytes_at(0, what.detail);
  }
  if (!area.is_mapping) area.shadow = area.content();  // A mapping is ready after a wait.
  scene_.areas.push_back(std::move(area));
}

void RecordedCall::take_object(Word handle, const std::string& name, const std::string& kind) {
  Object object{.name = name, .kind = kind};
  if (handle_type(kind) == "cl_mem") {
    object.is_read_only = (word_of("flags") & CL_MEM_READ_ONLY) != 0;
    for (Area& area : scene_.areas) {
      if (area.step == step_.number) area.owner = handle;
    }
  }
  if (kind == "image") {
    object.element_size = new_image_element_size();
    object.is_1d_array =
        peek_values<cl_uint>(word_of("description"), 1)[0] == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  }
  if (const Object* original = is("clCloneKernel") ? scene_.object(words_[0]) : nullptr)
    object.arguments = original->arguments;
  scene_.objects[handle] = std::move(object);
}

void RecordedCall::take(const Receiver& receiver) {
  const Parameter& parameter = signature_.parameters[receiver.parameter];
  const Word address = words_[receiver.parameter];
  if (parameter.detail == "sync_point") {
    scene_.sync_points[peek_values<cl_uint>(address, 1)[0]] = receiver.name;
  } else if (parameter.kind == "new") {
    const Word handle = peek_values<Word>(address, 1)[0];
    if (handle != 0) take_object(handle, receiver.name, parameter.detail);
  } else if (parameter.kind == "new_list") {
    const std::vector<Word> handles = peek_values<Word>(address, receiver.size / sizeof(Word));
    for (std::size_t i = 0; i < handles.size(); ++i) {
      const bool is_known = step_.purpose == Purpose::query && scene_.object(handles[i]) != nullptr;
      if (handles[i] != 0 && !is_known)
        take_object(handles[i], fmt::format("{}[{}]", receiver.name, i), parameter.detail);
    }
  } else {
    const bool is_memory = parameter.kind == "into" && is("clEnqueue");
    const bool is_pending = is_memory && static_cast<cl_bool>(word_of("blocking")) == CL_FALSE;
    Output output{.pointer = step_.arguments[receiver.parameter],
                  .variables = {receiver.name},
                  .address = address,
                  .size = receiver.size,
                  .step = step_.number,
                  .judged = is_memory ? Judged::memory : Judged::answer,
                  .depends_on_order = is_pending};
    if (!is_pending) {
      output.content = peek(address, receiver.size);
      output.position = step_.number + 1;
      if (!step_.display.empty()) step_.display += ' ';
      step_.display += fmt::format("show(\"{}\", {}, {});", receiver.name, output.pointer,
                                   output.content.size());
    }
    if (output.size != 0) scene_.add(std::move(output));
  }
}

/// Another driver's binaries have other sizes, so the step fetches them in its own way.
void RecordedCall::take_binaries() {
  if (words_[3] == 0) return;
  const std::vector<Word> addresses = peek_values<Word>(words_[3], count_at(2) / sizeof(Word));
  std::vector<std::size_t> sizes(addresses.size());
  clGetProgramInfo(reinterpret_cast<cl_program>(words_[0]),  // NOLINT(*-int-to-ptr)
                   CL_PROGRAM_BINARY_SIZES, sizes.size() * sizeof(std::size_t), sizes.data(),
                   nullptr);
  const std::string program = step_.arguments[0];
  step_ = {.number = step_.number, .uses = step_.uses, .changes = step_.uses};
  for (std::size_t device = 0; device < addresses.size(); ++device) {
    const std::string name = scene_.new_name("binary");
    step_.setup.push_back(
        fmt::format("struct binary {} = binary_of({}, {});", name, program, device));
    step_.makes.push_back(name);
    scene_.binaries[peek(addresses[device], sizes[device])] = name;
  }
}

void RecordedCall::use(const std::string& variable) {
  const std::string name = variable.substr(0, variable.find('['));
  step_.uses.push_back(name);
  step_.changes.push_back(name);
}

std::optional<std::size_t> RecordedCall::find(std::string_view kind) const {
  const auto found = std::ranges::find(signature_.parameters, kind, &Parameter::kind);
  if (found == signature_.parameters.end()) return std::nullopt;
  return found - signature_.parameters.begin();
}

Word RecordedCall::word_of(std::string_view kind) const {
  const std::optional<std::size_t> index = find(kind);
  return index ? words_[*index] : 0;
}

/// No list of a test is longer, whatever its count claims.
std::size_t RecordedCall::count_at(std::size_t index) const {
  return std::min<cl_uint>(static_cast<cl_uint>(words_[index]), 1 << 14);
}

}  // namespace utest::repro
