#include "tools/layer/objects.hpp"

#include <cstring>

namespace utest::layer {

std::size_t size_of(cl_mem memory) {
  return ask<std::size_t>(driver.clGetMemObjectInfo, memory, CL_MEM_SIZE);
}

cl_mem_flags flags_of(cl_mem memory) {
  return ask<cl_mem_flags>(driver.clGetMemObjectInfo, memory, CL_MEM_FLAGS);
}

cl_mem_object_type type_of(cl_mem memory) {
  return ask<cl_mem_object_type>(driver.clGetMemObjectInfo, memory, CL_MEM_TYPE);
}

cl_mem parent_of(cl_mem memory) {
  return ask<cl_mem>(driver.clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
}

cl_image_format format_of(cl_mem image) {
  if (type_of(image) == CL_MEM_OBJECT_BUFFER) return {};
  return ask<cl_image_format>(driver.clGetImageInfo, image, CL_IMAGE_FORMAT);
}

std::size_t pixel_size_of(cl_mem image) {
  if (type_of(image) == CL_MEM_OBJECT_BUFFER) return 0;
  return ask<std::size_t>(driver.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
}

cl_command_type type_of(cl_event event) {
  return ask<cl_command_type>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
}

cl_int status_of(cl_event event) {
  return ask<cl_int>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

cl_command_queue queue_of(cl_event event) {
  return ask<cl_command_queue>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
}

bool is_out_of_order(cl_command_queue queue) {
  const auto properties = ask<cl_ulong>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES);
  return (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0;
}

bool contains(const char* text, const char* part) {
  return text != nullptr && std::strstr(text, part) != nullptr;
}

cl_ulong property(const cl_ulong* list, cl_ulong name) {
  for (; at(list) != 0; list += 2) {
    if (list[0] == name) return list[1];
  }
  return 0;
}

std::size_t length_of(const cl_ulong* list) {
  std::size_t length = 0;
  while (at(list, length) != 0)
    length += 2;
  return length + 1;
}

void spoil(void* bytes, std::size_t index) {
  static_cast<unsigned char*>(bytes)[index] ^= 0xFF;
}

void spoil(cl_command_queue queue, cl_mem buffer, std::size_t index) {
  const unsigned char stray = 0x6B;
  driver.clEnqueueFillBuffer(queue, buffer, &stray, 1, index, 1, 0, nullptr, nullptr);
}

}  // namespace utest::layer
