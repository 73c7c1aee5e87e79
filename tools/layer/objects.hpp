// What a fault's condition may ask about the objects in a call, and helpers for its action.
// Tests of errors pass null pointers and handles, for which all of these give zeros.
#pragma once

#include <cstddef>
#include <string>

#include "tools/layer/fault.hpp"

namespace utest::layer {

/// `at(region, 2)` or `at(image_desc).image_width`.
template <class T>
T at(const T* items, std::size_t index = 0) {
  return items == nullptr ? T{} : items[index];
}

/// The driver's true answer, as in `ask<cl_uint>(driver.clGetKernelInfo, kernel, NAME)`.
template <class T, class Query, class... Arguments>
T ask(Query query, Arguments... arguments) {
  T answer{};
  query(arguments..., sizeof answer, &answer, nullptr);
  return answer;
}

template <class Query, class... Arguments>
std::string ask_text(Query query, Arguments... arguments) {
  std::size_t size = 0;
  if (query(arguments..., 0, nullptr, &size) != CL_SUCCESS || size == 0) return "";
  std::string text(size, '\0');
  query(arguments..., size, text.data(), nullptr);
  return text.c_str();
}

std::size_t size_of(cl_mem memory);
cl_mem_flags flags_of(cl_mem memory);
cl_mem_object_type type_of(cl_mem memory);
/// The buffer of a sub-buffer or of an image.
cl_mem parent_of(cl_mem memory);
cl_image_format format_of(cl_mem image);
std::size_t pixel_size_of(cl_mem image);
cl_command_type type_of(cl_event event);
cl_int status_of(cl_event event);
cl_command_queue queue_of(cl_event event);
bool is_out_of_order(cl_command_queue queue);

/// False for a null pointer.
bool contains(const char* text, const char* part);
/// The value of a property in a list that ends with zero; 0 if it is not there.
cl_ulong property(const cl_ulong* list, cl_ulong name);
/// The number of items in such a list, with the zero.
std::size_t length_of(const cl_ulong* list);

/// Inverts one byte.
void spoil(void* bytes, std::size_t index);
/// Has the queue overwrite one byte of a buffer, after the commands that it already holds.
void spoil(cl_command_queue queue, cl_mem buffer, std::size_t index);

}  // namespace utest::layer
