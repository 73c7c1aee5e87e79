// cl_intel_unified_shared_memory: allocating, querying and freeing.
#include <list>

#include "utest/host_bytes.hpp"
#include "utest/suites/ext/usm.hpp"

namespace utest::ext::usm {
namespace {

constexpr cl_bitfield write_combined = CL_MEM_ALLOC_WRITE_COMBINED_INTEL;
constexpr cl_bitfield on_device = CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL;
constexpr cl_bitfield on_host = CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;

void capabilities(Test& t) {
  const auto ask = [&](cl_device_info name) {
    return query_value<cl_bitfield>(t, UTEST_QUERY(clGetDeviceInfo, t.device().id(), name));
  };
  for (const Kind& kind : kinds)
    t.subcase("kind", kind.name, [&] { ask(kind.capabilities); });
  t.subcase("kind", "system", [&] { ask(CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL); });
  t.expect((ask(device.capabilities) & CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL) != 0,
           "the device can access device allocations");
}

void allocate(Test& t, const Kind& kind) {
  Request request(t, kind, 1);
  const std::size_t largest = largest_type_size(t);
  std::list<Allocation> allocations;
  for (cl_uint alignment = 0; alignment <= largest; alignment += std::max(alignment, 1U)) {
    for (const std::size_t size : {1, 24, 4097}) {
      request.alignment = alignment;
      request.size = size;
      Allocation& allocation = allocations.emplace_back(request);
      const auto address = reinterpret_cast<std::uintptr_t>(allocation.pointer);
      t.expect(address % (alignment == 0 ? largest : alignment) == 0, "the address is aligned",
               {{"alignment", Value::of(alignment)}});
      allocation.write(t.random().bytes(size));
    }
  }
  for (const Allocation& allocation : allocations)
    allocation.expect_model({"an allocation, after others were written"});
}

Query info(Test& t, cl_context context, const void* pointer, cl_mem_info_intel name) {
  return bind_query("clGetMemAllocInfoINTEL", UTEST_EXTENSION(t, clGetMemAllocInfoINTEL), context,
                    pointer, name);
}

struct Description {
  cl_unified_shared_memory_type_intel type = CL_MEM_TYPE_UNKNOWN_INTEL;
  void* base = nullptr;
  std::size_t size = 0;
  cl_device_id device = nullptr;
  cl_mem_alloc_flags_intel flags = 0;
};

void expect_description(Test& t, const void* pointer, const Description& expected) {
  const auto expect = [&]<class T>(const char* label, cl_mem_info_intel name, T value) {
    t.subcase("query", label, [&] {
      const T actual = query_value<T>(t, info(t, t.context()(), pointer, name));
      if constexpr (std::is_pointer_v<T>) {
        t.expect(actual == value, "the answer is that of the allocation, or NULL if it has none");
      } else {
        t.expect_equal(actual, value, {"the answer"});
      }
    });
  };
  expect("type", CL_MEM_ALLOC_TYPE_INTEL, expected.type);
  expect("base", CL_MEM_ALLOC_BASE_PTR_INTEL, expected.base);
  expect("size", CL_MEM_ALLOC_SIZE_INTEL, expected.size);
  expect("device", CL_MEM_ALLOC_DEVICE_INTEL, expected.device);
  expect("flags", CL_MEM_ALLOC_FLAGS_INTEL, expected.flags);
}

void describe(Test& t, const Kind& kind) {
  const Request request(t, kind, 1001);
  const Allocation before(request);
  const Allocation allocation(request);
  const Allocation after(request);
  for (const std::size_t offset : {0, 500, 1000}) {
    expect_description(t, allocation.pointer + offset,
                       {kind.type, allocation.pointer, request.size, request.device});
  }
}

void describe_ordinary_memory(Test& t) {
  const Allocation other(t, device, 64);
  const HostBytes ordinary(64, 0);
  expect_description(t, ordinary.data(), {});
}

void flags(Test& t, const Kind& kind) {
  Request request(t, kind, 64);
  std::vector<cl_bitfield> choices{write_combined};
  if (kind.type == CL_MEM_TYPE_SHARED_INTEL) choices.insert(choices.end(), {on_device, on_host});
  for (const cl_bitfield choice : choices) {
    t.subcase("flags", choice, [&] {
      request.properties = {CL_MEM_ALLOC_FLAGS_INTEL, choice, 0};
      Allocation allocation(request);
      const Query query = info(t, request.context, allocation.pointer, CL_MEM_ALLOC_FLAGS_INTEL);
      t.expect_equal(query_value<cl_bitfield>(t, query), choice, {"the flags"});
      allocation.write(t.random().bytes(request.size));
      allocation.expect_model({"the content"});
    });
  }
}

void wrong_queries(Test& t) {
  const Allocation allocation(t, device, 64);
  t.subcase("wrong", "context", [&] {
    expect_refused(t, info(t, nullptr, allocation.pointer, CL_MEM_ALLOC_SIZE_INTEL),
                   {CL_INVALID_CONTEXT});
  });
  t.subcase("wrong", "name", [&] {
    expect_refused(t, info(t, t.context()(), allocation.pointer, unassigned_name),
                   {CL_INVALID_VALUE});
  });
}

// Freeing

struct Freeing {
  const char* name;
  const char* function;
};

const Freeing freeings[] = {{"free", "clMemFreeINTEL"},
                            {"blocking_free", "clMemBlockingFreeINTEL"}};

clMemFreeINTEL_fn function_of(Test& t, const Freeing& freeing) {
  return reinterpret_cast<clMemFreeINTEL_fn>(function_address(t, freeing.function));
}

void free_null(Test& t, const Freeing& freeing) {
  t.expect_status(function_of(t, freeing)(t.context()(), nullptr), {CL_SUCCESS}, freeing.function);
}

void free_while_in_use(Test& t) {
  constexpr std::size_t size = 1 << 20;
  Allocation source(t, device, size);
  const Allocation target(t, device, size);
  for (int copy = 0; copy < 16; ++copy) {
    check_call(UTEST_EXTENSION(t, clEnqueueMemcpyINTEL)(t.queue()(), CL_FALSE, target.pointer,
                                                        source.pointer, size, 0, nullptr, nullptr),
               "clEnqueueMemcpyINTEL");
  }
  t.queue().flush();
  void* const pointer = std::exchange(source.pointer, nullptr);
  check_call(UTEST_EXTENSION(t, clMemBlockingFreeINTEL)(t.context()(), pointer),
             "clMemBlockingFreeINTEL");
  t.expect_equal(target.read(), source.model, {"the copy of what was freed"});
}

const Register tests[] = {
    {about("capabilities", "Each kind has its capabilities, and device allocations are required."),
     capabilities},
    {about("allocate", "Allocations are aligned as asked, or for any type, and do not overlap."),
     kinds, allocate},
    {about("info", "Every pointer into an allocation leads to its description."), kinds, describe},
    {about("info.ordinary_memory",
           "Other memory is of unknown type, with no base, size or device."),
     describe_ordinary_memory},
    {about("info.error", "A query needs a valid context and name."), wrong_queries},
    {about("flags", "An allocation takes each flag of its kind, and reports it."), kinds, flags},
    {about("free_null", "Freeing NULL succeeds."), freeings, free_null},
    {about("blocking_free.in_use", "A blocking free waits for the commands that use the memory."),
     free_while_in_use},
};

// Errors

struct Allocate : Call {
  Allocate(Test& test, const Kind& kind) : Call(test), request(t, kind, 64) {}
  Answer make() override {
    cl_int status = status_not_written;
    void* const pointer = request.allocate(&status);
    if (status == CL_SUCCESS) UTEST_EXTENSION(t, clMemFreeINTEL)(t.context()(), pointer);
    return {status, pointer != nullptr};
  }
  void set_flags(cl_bitfield flags) { request.properties = {CL_MEM_ALLOC_FLAGS_INTEL, flags, 0}; }

  Request request;
};

const std::vector<Mistake<Allocate>> allocation_mistakes{
    {.name = "null_context",
     .allowed = {CL_INVALID_CONTEXT, CL_INVALID_DEVICE},
     .rule = "The context must be valid.",
     .make = [](Allocate& c) { c.request.context = nullptr; }},
    {.name = "zero_size",
     .allowed = {CL_INVALID_BUFFER_SIZE},
     .rule = "The size cannot be 0.",
     .make = [](Allocate& c) { c.request.size = 0; }},
    {.name = "too_large",
     .allowed = {CL_INVALID_BUFFER_SIZE},
     .rule = "The size cannot exceed CL_DEVICE_MAX_MEM_ALLOC_SIZE.",
     .make = [](Allocate& c) { c.request.size = c.t.capabilities().max_allocation + 1; }},
    {.name = "odd_alignment",
     .allowed = {CL_INVALID_VALUE},
     .rule = "The alignment must be 0 or a power of two.",
     .make = [](Allocate& c) { c.request.alignment = 24; }},
    {.name = "large_alignment",
     .allowed = {CL_INVALID_VALUE},
     .rule = "The alignment cannot exceed the size of the largest type.",
     .make = [](Allocate& c) { c.request.alignment = 1 << 20; }},
    {.name = "unknown_property",
     .allowed = {CL_INVALID_PROPERTY},
     .rule = "Each property must be supported.",
     .make =
         [](Allocate& c) {
           c.request.properties = {unassigned_name, 0, 0};
         }},
    {.name = "unknown_flag",
     .allowed = {CL_INVALID_PROPERTY},
     .rule = "Each flag must be valid.",
     .make = [](Allocate& c) { c.set_flags(unassigned_bit); }},
    {.name = "repeated_property",
     .allowed = {CL_INVALID_PROPERTY},
     .rule = "No property may be given twice.",
     .make =
         [](Allocate& c) {
           c.request.properties = {CL_MEM_ALLOC_FLAGS_INTEL, write_combined,
                                   CL_MEM_ALLOC_FLAGS_INTEL, write_combined, 0};
         }},
    {.name = "placement",
     .allowed = {CL_INVALID_PROPERTY},
     .rule = "Only a shared allocation has an initial placement, and only one.",
     .make =
         [](Allocate& c) {
           const bool is_shared = c.request.kind.type == CL_MEM_TYPE_SHARED_INTEL;
           c.set_flags(is_shared ? on_device | on_host : on_device);
         }},
};

const Mistake<Allocate> null_device{.name = "null_device",
                                    .allowed = {CL_INVALID_DEVICE},
                                    .rule = "A device allocation needs a valid device.",
                                    .make = [](Allocate& c) { c.request.device = nullptr; }};

struct Free : Call {
  Free(Test& test, const Freeing& freeing) : Call(test), function(function_of(t, freeing)) {}
  Answer make() override {
    const cl_int status = function(context, allocation.pointer + offset);
    if (status == CL_SUCCESS) allocation.pointer = nullptr;
    return {status};
  }

  clMemFreeINTEL_fn function;
  Allocation allocation{t, device, 512};
  cl_context context = t.context()();
  std::size_t offset = 0;
};

const std::vector<Mistake<Free>> free_mistakes{
    {.name = "null_context",
     .allowed = {CL_INVALID_CONTEXT},
     .rule = "The context must be valid.",
     .make = [](Free& c) { c.context = nullptr; }},
    {.name = "inner_pointer",
     .allowed = {CL_INVALID_VALUE},
     .rule = "Only a pointer that an allocation returned can be freed.",
     .make = [](Free& c) { c.offset = 256; }},
};

const RegisterLater error_tests{[] {
  const std::vector<Requirement> needs{needs::extension(extension)};
  for (const Kind& kind : {host, device, shared}) {
    std::vector<Mistake<Allocate>> mistakes = allocation_mistakes;
    if (kind.type == device.type) mistakes.push_back(null_device);
    register_mistakes<Allocate>(
        {std::string("ext.usm.") + kind.name + "_mem_alloc", kind.allocator, needs}, kind,
        mistakes);
  }
  for (const Freeing& freeing : freeings) {
    register_mistakes<Free>({std::string("ext.usm.") + freeing.name, freeing.function, needs},
                            freeing, free_mistakes);
  }
}};

}  // namespace
}  // namespace utest::ext::usm
