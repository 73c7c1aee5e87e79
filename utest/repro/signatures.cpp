#include "utest/repro/signatures.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "utest/harness/text.hpp"

namespace utest::repro {
namespace {

// A row is the function's names, its result, and its parameters. The kinds are:
//   platform, device, context, queue, buffer, ...   a handle
//   list:KIND       handles, as many as the parameter before says
//   new:KIND        receives a handle;  new_list:KIND receives several
//   status          a code: the result, or errcode_ret
//   uint, size, bool, name, flags:TYPE              numbers; `name` is an enumerant
//   blocking, dimensions, execution                 numbers with that meaning
//   triple, work    three sizes, or one for each dimension;  sizes:N as many as parameter N says
//   out:TYPE        receives a number;  answer receives as many bytes as the parameter before says
//   in:SIZE, into:SIZE, host:SIZE                   memory that is read, written, or given to a new
//                   object. SIZE is the number of a parameter, or says how to compute it
//   pointer         into shared memory;  mapped:SIZE and shared:SIZE are such results
//   opaque          cannot be written as C
// The others each stand for one structure or list. Capitals are short for several parameters.
constexpr std::string_view table = R"(
clGetPlatformIDs  status  uint new_list:platform out:cl_uint
clGetDeviceIDs  status  platform flags:cl_device_type uint new_list:device out:cl_uint
clGetPlatformInfo  status  platform QUERY
clGetDeviceInfo  status  device QUERY
clCreateSubDevices  status  device partition uint new_list:device out:cl_uint
clRetainDevice,clReleaseDevice  status  device
clGetDeviceAndHostTimer  status  device out:cl_ulong out:cl_ulong
clGetHostTimer  status  device out:cl_ulong
clGetExtensionFunctionAddress  address  text
clGetExtensionFunctionAddressForPlatform  address  platform text
clUnloadCompiler  status
clUnloadPlatformCompiler  status  platform

clCreateContext  context  properties:cl_context_properties DEVICES callback:error user_data status
clCreateContextFromType  context  properties:cl_context_properties flags:cl_device_type \
    callback:error user_data status
clRetainContext,clReleaseContext  status  context
clGetContextInfo  status  context QUERY
clSetContextDestructorCallback  status  context callback:context user_data

clCreateCommandQueue  queue  context device flags:cl_command_queue_properties status
clCreateCommandQueueWithProperties,clCreateCommandQueueWithPropertiesKHR  queue  context device \
    properties:cl_ulong status
clRetainCommandQueue,clReleaseCommandQueue,clFlush,clFinish,clEnqueueBarrier  status  queue
clGetCommandQueueInfo  status  queue QUERY
clSetCommandQueueProperty  status  queue flags:cl_command_queue_properties bool out:cl_ulong
clSetDefaultDeviceCommandQueue  status  context device queue

clCreateBuffer  buffer  context FLAGS size host:2 status
clCreateBufferWithProperties  buffer  context properties:cl_ulong FLAGS size host:3 status
clCreateSubBuffer  buffer  buffer FLAGS name region status
clCreateImage  image  context FLAGS format description host:described status
clCreateImageWithProperties  image  context properties:cl_ulong FLAGS format description \
    host:described status
clCreateImage2D  image  context FLAGS format size size size host:2d status
clCreateImage3D  image  context FLAGS format size size size size size host:3d status
clCreatePipe  pipe  context FLAGS uint uint properties:cl_pipe_properties status
clRetainMemObject,clReleaseMemObject  status  buffer
clGetMemObjectInfo,clGetImageInfo,clGetPipeInfo  status  buffer QUERY
clGetSupportedImageFormats  status  context FLAGS name uint into:formats out:cl_uint
clSetMemObjectDestructorCallback  status  buffer callback:memory user_data

clCreateSampler  sampler  context bool name name status
clCreateSamplerWithProperties  sampler  context properties:cl_ulong status
clRetainSampler,clReleaseSampler  status  sampler
clGetSamplerInfo  status  sampler QUERY

clCreateProgramWithSource  program  context uint sources sizes:1 status
clCreateProgramWithBinary  program  context DEVICES binary_sizes binaries into:statuses status
clCreateProgramWithBuiltInKernels  program  context DEVICES text status
clCreateProgramWithIL,clCreateProgramWithILKHR  program  context in:2 size status
clRetainProgram,clReleaseProgram  status  program
clBuildProgram  status  program DEVICES options callback:program user_data
clCompileProgram  status  program DEVICES options uint list:program texts:4 callback:program \
    user_data
clLinkProgram  program  context DEVICES options uint list:program callback:program user_data status
clSetProgramReleaseCallback  status  program callback:program user_data
clSetProgramSpecializationConstant  status  program uint size in:2
clGetProgramInfo  status  program QUERY
clGetProgramBuildInfo  status  program device QUERY

clCreateKernel  kernel  program text status
clCreateKernelsInProgram  status  program uint new_list:kernel out:cl_uint
clCloneKernel  kernel  kernel status
clRetainKernel,clReleaseKernel  status  kernel
clSetKernelArg  status  kernel uint size argument
clSetKernelArgSVMPointer,clSetKernelArgMemPointerINTEL  status  kernel uint pointer
clSetKernelExecInfo  status  kernel name size argument
clGetKernelInfo  status  kernel QUERY
clGetKernelArgInfo  status  kernel uint QUERY
clGetKernelWorkGroupInfo  status  kernel device QUERY
clGetKernelSubGroupInfo,clGetKernelSubGroupInfoKHR  status  kernel device name size in:3 size \
    answer out:size_t
clGetKernelSuggestedLocalWorkSizeKHR  status  queue kernel dimensions work work into:triple

clCreateUserEvent  event  context status
clSetUserEventStatus  status  event execution
clRetainEvent,clReleaseEvent  status  event
clWaitForEvents  status  uint list:event
clGetEventInfo,clGetEventProfilingInfo  status  event QUERY
clSetEventCallback  status  event execution callback:event user_data
clEnqueueMarker  status  queue new:event
clEnqueueWaitForEvents  status  queue uint list:event
clEnqueueMarkerWithWaitList,clEnqueueBarrierWithWaitList  status  queue EVENTS

clEnqueueReadBuffer  status  queue buffer blocking size size into:4 EVENTS
clEnqueueWriteBuffer  status  queue buffer blocking size size in:4 EVENTS
clEnqueueReadBufferRect  status  queue buffer blocking BOXES PITCHES into:rectangle EVENTS
clEnqueueWriteBufferRect  status  queue buffer blocking BOXES PITCHES in:rectangle EVENTS
clEnqueueFillBuffer  status  queue buffer in:next size size size EVENTS
clEnqueueCopyBuffer  status  queue buffer buffer size size size EVENTS
clEnqueueCopyBufferRect  status  queue buffer buffer BOXES PITCHES EVENTS
clEnqueueReadImage  status  queue image blocking triple triple size size into:texels EVENTS
clEnqueueWriteImage  status  queue image blocking triple triple size size in:texels EVENTS
clEnqueueFillImage  status  queue image in:colour triple triple EVENTS
clEnqueueCopyImage  status  queue image image BOXES EVENTS
clEnqueueCopyImageToBuffer  status  queue image buffer triple triple size EVENTS
clEnqueueCopyBufferToImage  status  queue buffer image size triple triple EVENTS
clEnqueueMapBuffer  mapped:5  queue buffer blocking flags:cl_map_flags size size EVENTS status
clEnqueueMapImage  mapped:texels  queue image blocking flags:cl_map_flags triple triple out:size_t \
    out:size_t EVENTS status
clEnqueueUnmapMemObject  status  queue buffer pointer EVENTS
clEnqueueMigrateMemObjects  status  queue uint list:buffer flags:cl_mem_migration_flags EVENTS
clEnqueueNDRangeKernel  status  queue kernel dimensions work work work EVENTS
clEnqueueTask  status  queue kernel EVENTS
clEnqueueNativeKernel  status  queue callback:native host:3 size uint list:buffer pointers:4 EVENTS

clSVMAlloc  shared:2  context FLAGS size uint
clSVMFree  void  context pointer
clEnqueueSVMFree  status  queue uint pointers:1 callback:svm_free user_data EVENTS
clEnqueueSVMMemcpy,clEnqueueMemcpyINTEL  status  queue blocking into:4 in:4 size EVENTS
clEnqueueSVMMemFill,clEnqueueMemFillINTEL  status  queue into:4 in:next size size EVENTS
clEnqueueSVMMap  status  queue blocking flags:cl_map_flags pointer size EVENTS
clEnqueueSVMUnmap  status  queue pointer EVENTS
clEnqueueSVMMigrateMem  status  queue uint pointers:1 sizes:1 flags:cl_mem_migration_flags EVENTS

clHostMemAllocINTEL  shared:2  context properties:cl_ulong size uint status
clSharedMemAllocINTEL  shared:3  context device properties:cl_ulong size uint status
clDeviceMemAllocINTEL  device_memory:3  context device properties:cl_ulong size uint status
clMemFreeINTEL,clMemBlockingFreeINTEL  status  context pointer
clGetMemAllocInfoINTEL  status  context pointer QUERY
clEnqueueMigrateMemINTEL  status  queue pointer size flags:cl_mem_migration_flags EVENTS
clEnqueueMemAdviseINTEL  status  queue pointer size uint EVENTS

clCreateCommandBufferKHR  commands  uint list:queue properties:cl_ulong status
clRetainCommandBufferKHR,clReleaseCommandBufferKHR,clFinalizeCommandBufferKHR  status  commands
clEnqueueCommandBufferKHR  status  uint list:queue commands EVENTS
clGetCommandBufferInfoKHR  status  commands QUERY
clGetMutableCommandInfoKHR  status  command QUERY
clRemapCommandBufferKHR  commands  commands bool uint list:queue uint list:command opaque status
clUpdateMutableCommandsKHR  status  commands uint opaque opaque
clCommandBarrierWithWaitListKHR  status  RECORD POINTS
clCommandCopyBufferKHR  status  RECORD buffer buffer size size size POINTS
clCommandCopyBufferRectKHR  status  RECORD buffer buffer BOXES PITCHES POINTS
clCommandCopyBufferToImageKHR  status  RECORD buffer image size triple triple POINTS
clCommandCopyImageKHR  status  RECORD image image BOXES POINTS
clCommandCopyImageToBufferKHR  status  RECORD image buffer triple triple size POINTS
clCommandFillBufferKHR  status  RECORD buffer in:next size size size POINTS
clCommandFillImageKHR  status  RECORD image in:colour triple triple POINTS
clCommandSVMMemcpyKHR  status  RECORD pointer pointer size POINTS
clCommandSVMMemFillKHR  status  RECORD pointer in:next size size POINTS
clCommandNDRangeKernelKHR  status  commands queue properties:cl_ulong kernel dimensions work work \
    work POINTS
)";

std::string_view spelled_out(std::string_view word, bool commands_take_properties) {
  static const std::map<std::string_view, std::string_view> abbreviations{
      {"QUERY", "name size answer out:size_t"},
      {"DEVICES", "uint list:device"},
      {"EVENTS", "uint list:event new:event"},
      {"FLAGS", "flags:cl_mem_flags"},
      {"BOXES", "triple triple triple"},
      {"PITCHES", "size size size size"},
      {"POINTS", "uint sync_points new:sync_point new:command"}};
  if (word == "RECORD")
    return commands_take_properties ? "commands queue properties:cl_ulong" : "commands queue";
  return abbreviations.contains(word) ? abbreviations.at(word) : word;
}

const std::map<std::string, Strings, std::less<>>& rows() {
  static const auto by_function = [] {
    std::map<std::string, Strings, std::less<>> all;
    std::string row;
    for (const std::string& line : split(table, "\n")) {
      row += line;
      if (line.ends_with('\\')) continue;
      const Strings words = split(std::exchange(row, ""), " \\");
      for (const std::string& function : split(words.front(), ","))
        all[function] = {words.begin() + 1, words.end()};
    }
    return all;
  }();
  return by_function;
}

Purpose purpose_of(std::string_view function) {
  const auto starts = [&](std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](auto prefix) { return function.starts_with(prefix); });
  };
  if (starts({"clGet"})) return Purpose::query;
  if (starts({"clRetain", "clRelease"})) return Purpose::reference;
  if (starts({"clEnqueueRead", "clEnqueueWrite"})) return Purpose::transfer;
  if (starts({"clEnqueueNDRange", "clEnqueueTask", "clCommandNDRange"})) return Purpose::launch;
  if (starts({"clFlush", "clFinish", "clEnqueueBarrier", "clEnqueueWaitForEvents"}))
    return Purpose::ordering;
  return Purpose::other;
}

}  // namespace

Signature signature_of(std::string_view function, bool commands_take_properties) {
  std::vector<Parameter> all;
  for (const std::string& abbreviated : rows().at(std::string(function))) {
    for (const std::string& word : split(spelled_out(abbreviated, commands_take_properties), " ")) {
      const Strings parts = split(word, ":");
      all.push_back({parts.front(), parts.size() > 1 ? parts[1] : ""});
    }
  }
  return {all.front(), {all.begin() + 1, all.end()}, purpose_of(function)};
}

std::string_view handle_type(std::string_view kind) {
  static const std::map<std::string_view, std::string_view> types{{"platform", "cl_platform_id"},
                                                                  {"device", "cl_device_id"},
                                                                  {"context", "cl_context"},
                                                                  {"queue", "cl_command_queue"},
                                                                  {"buffer", "cl_mem"},
                                                                  {"image", "cl_mem"},
                                                                  {"pipe", "cl_mem"},
                                                                  {"sampler", "cl_sampler"},
                                                                  {"program", "cl_program"},
                                                                  {"kernel", "cl_kernel"},
                                                                  {"event", "cl_event"},
                                                                  {"commands", "void *"},
                                                                  {"command", "void *"}};
  return types.contains(kind) ? types.at(kind) : "";
}

bool is_extension(std::string_view function) {
  return function.ends_with("KHR") || function.ends_with("INTEL");
}

std::string declaration_of(std::string_view function, const Signature& signature) {
  const auto type_of = [](const Parameter& parameter) -> std::string_view {
    const std::string& kind = parameter.kind;
    if (kind == "size") return "size_t";
    if (kind == "flags") return "cl_bitfield";
    for (const char* narrow : {"uint", "bool", "name", "blocking", "dimensions"}) {
      if (kind == narrow) return "cl_uint";
    }
    return handle_type(kind).empty() ? "void *" : handle_type(kind);
  };
  std::vector<std::string_view> types(signature.parameters.size());
  std::ranges::transform(signature.parameters, types.begin(), type_of);
  return fmt::format("{0} (*{1})({2}) = extension_function(\"{1}\");",
                     signature.result.kind == "status" ? "cl_int" : type_of(signature.result),
                     function, fmt::join(types, ", "));
}

}  // namespace utest::repro
