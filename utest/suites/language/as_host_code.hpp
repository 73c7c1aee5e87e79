// As much of OpenCL C as lets a topic's file compile as C++. It is the host's counterpart of
// kernels/language/case_prelude.clh. Include it last: it makes macros of everyday words.
#pragma once

#include <array>
#include <bit>
#include <climits>
#include <cstdint>
#include <cstring>
#include <utility>

#include "utest/suites/language/topic.hpp"

// The cases are odd on purpose, and some of their text is only for the device.
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wliteral-conversion"
#endif

namespace utest::language {

static_assert(sizeof(long) == 8, "The models use the host's long for that of OpenCL C.");

using schar = signed char;
using uchar = std::uint8_t;
using ushort = std::uint16_t;
using uint = std::uint32_t;
using ulong = std::uint64_t;

/// A type that models only measure and copy, with the size and alignment that it must have.
template <std::size_t lane_size, std::size_t width>
struct alignas(lane_size* std::bit_ceil(width)) Opaque {
  std::array<uchar, lane_size * std::bit_ceil(width)> bytes;
};
using half = Opaque<2, 1>;

#define VECTORS_OF(T)                \
  using T##2 = Opaque<sizeof(T), 2>; \
  using T##3 = Opaque<sizeof(T), 3>; \
  using T##4 = Opaque<sizeof(T), 4>; \
  using T##8 = Opaque<sizeof(T), 8>; \
  using T##16 = Opaque<sizeof(T), 16>
VECTORS_OF(char);
VECTORS_OF(uchar);
VECTORS_OF(short);
VECTORS_OF(ushort);
VECTORS_OF(int);
VECTORS_OF(uint);
VECTORS_OF(long);
VECTORS_OF(ulong);
VECTORS_OF(half);
VECTORS_OF(float);
VECTORS_OF(double);

inline uint as_uint(float value) {
  return std::bit_cast<uint>(value);
}
inline ulong as_ulong(double value) {
  return std::bit_cast<ulong>(value);
}

inline std::size_t get_global_id(uint /*dimension*/) {
  return this_item().global_id();
}
inline std::size_t get_local_id(uint /*dimension*/) {
  return this_item().me;
}
inline std::size_t get_group_id(uint /*dimension*/) {
  return this_item().group;
}

// Only one work-item runs at a time, so fences and atomics have nothing to add.
inline constexpr uint CLK_LOCAL_MEM_FENCE = 1;
inline constexpr uint CLK_GLOBAL_MEM_FENCE = 2;
inline constexpr uint memory_scope_work_group = 0;
inline constexpr uint memory_scope_device = 1;
inline constexpr uint memory_scope_all_svm_devices = 2;
inline void barrier(uint /*flags*/) {
  wait_for_group();
}
inline void work_group_barrier(uint /*flags*/, uint /*scope*/ = 0) {
  wait_for_group();
}
inline void mem_fence(uint /*flags*/) {}
inline void read_mem_fence(uint /*flags*/) {}
inline void write_mem_fence(uint /*flags*/) {}
inline uint atomic_add(uint* place, uint value) {
  return std::exchange(*place, *place + value);
}

// The first member of a group makes the whole of a copy, at once.
using event_t = int;
template <class T>
event_t copy_for_group(T* to, std::size_t to_stride, const T* from, std::size_t from_stride,
                       std::size_t count) {
  for (std::size_t i = 0; this_item().me == 0 && i < count; ++i)
    std::memcpy(to + i * to_stride, from + i * from_stride, sizeof(T));
  return 1;
}
template <class T>
event_t async_work_group_copy(T* to, const T* from, std::size_t count, event_t /*event*/) {
  return copy_for_group(to, 1, from, 1, count);
}
inline void wait_group_events(int /*count*/, event_t* /*events*/) {}
inline void prefetch(const void* /*start*/, std::size_t /*count*/) {}

using CaseBody = void(std::string_view form, const uint* group_in, const uint* in,
                      const uint* table, uint* group_data, uint* data, uint* cells, uint u, uint v,
                      uint turn, uint me, uint members, uint x, uint y, uint z);

template <CaseBody body>
void with_prologue(WorkItem& item, std::string_view form) {
  Launch& launch = *item.launch;
  const uint* in = item.in();
  uint* group_data = &launch.data[item.group_start()];
  body(form, &launch.in[item.group_start()], in, launch.table.data(), group_data,
       group_data + item.me * ROW, item.cells, launch.u, launch.v, launch.turn, item.me,
       launch.members, in[0], in[1], in[2]);
}

inline void put_64(ulong value, const Origin& origin) {
  this_item().put(static_cast<uint>(value), origin);
  this_item().put(static_cast<uint>(value >> 32), origin);
}

}  // namespace utest::language

#define CASE(name, ...)                                                                            \
  CaseBody case_##name;                                                                            \
  const RegisterShared register_##name{                                                            \
      topic, #name, with_prologue<case_##name>, {.rule = __VA_ARGS__}};                            \
  void case_##name(std::string_view form, const uint* group_in, const uint* in, const uint* table, \
                   uint* group_data, uint* data, uint* cells, uint u, uint v, uint turn,           \
                   const uint me, const uint members, uint x, uint y, uint z)
#define FORM(name) (form == #name)

#define PUT(value) this_item().put((uint)(value), {#value, __LINE__})
#define PUT64(value) put_64((ulong)(value), {#value, __LINE__})
#define EXPECT(on_device, on_host) this_item().put((uint)(on_host), {#on_device, __LINE__})

#define SHIFT_LEFT(value, count) ((value) << ((count) & (8 * sizeof(value) - 1)))
#define SHIFT_RIGHT(value, count) ((value) >> ((count) & (8 * sizeof(value) - 1)))
#define GATHER(to, from, count, stride, event) copy_for_group(to, 1, from, stride, count)
#define SCATTER(to, from, count, stride, event) copy_for_group(to, stride, from, 1, count)
#define ATTRIBUTE(attribute)

#define LOCAL static  // Groups run one after the other.
#define kernel
#define global
#define local
#define constant const
#define restrict __restrict
