// The kinds of buffer that the tests try, and plumbing that all of them share.
#pragma once

#include <array>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>

#include "utest/host_bytes.hpp"
#include "utest/test.hpp"

namespace utest::buffers {

/// The batch of the tests that launch a kernel of buffer_bytes.cl.
inline constexpr const char* kernel_batch = "memory.buffer_bytes";

inline constexpr cl_mem_flags kernel_access_flags =
    CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
inline constexpr cl_mem_flags storage_flags =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;
inline constexpr cl_mem_flags host_cannot_read = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
inline constexpr cl_mem_flags host_cannot_write = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
inline constexpr cl_mem_flags host_access_flags = host_cannot_read | host_cannot_write;

inline constexpr std::size_t most_bytes = std::numeric_limits<std::size_t>::max();

/// How a buffer comes to be. Drivers have a path of their own for most of these.
struct Kind {
  const char* name = "";
  cl_mem_flags flags = 0;
  std::size_t misalignment = 0;  ///< Of the host pointer, past a page boundary.
  bool is_sub_buffer = false;    ///< It lies in the middle of a parent that has the flags.
  bool with_properties = false;  ///< clCreateBufferWithProperties makes it.
};

inline constexpr Kind plain{.name = "plain", .flags = CL_MEM_READ_WRITE};
inline constexpr Kind host_pointer{.name = "host_pointer", .flags = CL_MEM_USE_HOST_PTR};
inline constexpr Kind plain_sub_buffer{.name = "sub_buffer", .is_sub_buffer = true};

inline constexpr std::array<Kind, 7> kinds{{
    plain,
    {.name = "copied", .flags = CL_MEM_COPY_HOST_PTR, .misalignment = 3},
    {.name = "host_allocated", .flags = CL_MEM_ALLOC_HOST_PTR},
    host_pointer,
    {.name = "odd_host_pointer", .flags = CL_MEM_USE_HOST_PTR, .misalignment = 1},
    plain_sub_buffer,
    {.name = "host_sub_buffer", .flags = CL_MEM_USE_HOST_PTR, .is_sub_buffer = true},
}};
inline constexpr std::span<const Kind> whole_kinds = std::span(kinds).first(5);
inline constexpr std::span<const Kind> aligned_whole_kinds = whole_kinds.first(4);
inline constexpr std::span<const Kind> sub_buffer_kinds = std::span(kinds).last(2);

/// Runs `body` in one subcase for each kind.
void for_each_kind(Test& t, const std::function<void(const Kind&)>& body);

/// From 0 to `most`, both included.
std::size_t up_to(Random& random, std::size_t most);

template <class Table>
const auto& pick(Random& random, const Table& table) {
  return table[up_to(random, std::size(table) - 1)];
}

std::string flags_text(cl_mem_flags flags);

/// The flags that a sub-buffer has, given those that it was created with.
cl_mem_flags with_inherited(cl_mem_flags own, cl_mem_flags parent);

/// The origins of sub-buffers are multiples of this.
std::size_t sub_buffer_alignment(const Test& t);
cl::Buffer make_sub_buffer(const cl::Buffer& parent, std::size_t origin, std::size_t size,
                           cl_mem_flags flags = 0);

/// Keeps the host memory of a CL_MEM_USE_HOST_PTR buffer until the driver has deleted the buffer.
/// Then it overwrites the `lent` part, as an application may, which spoils any later use of it.
void keep_for(const cl::Buffer& buffer, std::shared_ptr<HostBytes> memory,
              std::span<std::uint8_t> lent);

/// These go through a second buffer where `flags` keep the host out.
Bytes fetch(const cl::CommandQueue& queue, const cl::Buffer& buffer, cl_mem_flags flags,
            std::size_t offset, std::size_t size);
void store(const cl::CommandQueue& queue, const cl::Buffer& buffer, cl_mem_flags flags,
           std::size_t offset, std::span<const std::uint8_t> content);

bool is_lack_of_memory(cl_int status);

/// Coarse-grained shared virtual memory. Skips the test on a device that has none.
std::shared_ptr<void> allocate_svm(Test& t, std::size_t size);

}  // namespace utest::buffers
