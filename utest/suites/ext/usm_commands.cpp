// cl_intel_unified_shared_memory: kernels, copies, fills and hints.
#include <algorithm>

#include "utest/host_bytes.hpp"
#include "utest/suites/ext/usm.hpp"
#include "utest/waiting.hpp"

namespace utest::ext::usm {
namespace {

constexpr std::size_t store_size = 1024;

// Kernels

constexpr std::size_t items = 100;

cl::Kernel kernel_named(Test& t, const char* name) {
  return t.kernel("ext/unified_memory.cl", name);
}

void set_pointer(Test& t, const cl::Kernel& kernel, cl_uint index, const void* pointer) {
  check_call(UTEST_EXTENSION(t, clSetKernelArgMemPointerINTEL)(kernel(), index, pointer),
             "clSetKernelArgMemPointerINTEL");
}

void arguments(Test& t, const Kind& kind) {
  Allocation target(t, kind, store_size);
  Allocation source(t, kind, store_size);
  const cl::Kernel kernel = kernel_named(t, "mix_in");
  for (const std::size_t offset : {std::size_t{0}, std::size_t{13}, store_size - items}) {
    t.subcase("offset", offset, [&] {
      target.write(t.random().bytes(store_size));
      source.write(t.random().bytes(store_size));
      set_pointer(t, kernel, 0, target.pointer + offset);
      set_pointer(t, kernel, 1, source.pointer + offset / 2);
      set_pointer(t, kernel, 2, source.pointer + offset);
      t.run(kernel, {items}, {});
      for (std::size_t i = 0; i < items; ++i)
        target.model[offset + i] += 3 * source.model[offset / 2 + i] + 5 * source.model[offset + i];
      target.expect_model({"the target"});
    });
  }
}

void null_argument(Test& t) {
  const Allocation allocation(t, device, 1);
  const cl::Kernel kernel = kernel_named(t, "is_null");
  Buffer<cl_int> answer = t.in_out(std::array{-1});
  set_arguments(kernel, {answer}, 1);
  for (const bool is_null : {false, true}) {
    set_pointer(t, kernel, 0, is_null ? nullptr : allocation.pointer);
    t.run(kernel, {1}, {});
    t.expect_equal(answer.read()[0], is_null, {"whether the kernel sees NULL"});
  }
}

void any_pointer_as_argument(Test& t) {
  need(extension_version(t, extension) >= CL_MAKE_VERSION(1, 1, 0),
       std::string(extension) + " 1.1");
  const HostBytes ordinary(64, 0);
  const cl::Kernel kernel = kernel_named(t, "is_null");
  t.expect_status(UTEST_EXTENSION(t, clSetKernelArgMemPointerINTEL)(kernel(), 0, ordinary.data()),
                  {CL_SUCCESS}, "clSetKernelArgMemPointerINTEL");
}

void reach_indirectly(Test& t, const Kind& kind, bool by_list) {
  Allocation target(t, kind, store_size);
  const Allocation source(t, kind, store_size);
  const std::array<void*, 2> addresses{target.pointer + 7, source.pointer};
  Allocation links(t, device, sizeof addresses);
  std::memcpy(links.model.data(), addresses.data(), sizeof addresses);
  links.write(links.model);

  const cl::Kernel kernel = kernel_named(t, "follow");
  set_pointer(t, kernel, 0, links.pointer);
  const std::array<void*, 2> bases{target.pointer, source.pointer};
  const cl_bool any = CL_TRUE;
  check_call(by_list ? clSetKernelExecInfo(kernel(), CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL,
                                           sizeof bases, bases.data())
                     : clSetKernelExecInfo(kernel(), kind.indirect_access, sizeof any, &any),
             "clSetKernelExecInfo");
  t.run(kernel, {items}, {});
  for (std::size_t i = 0; i < items; ++i)
    target.model[7 + i] += 3 * source.model[i];
  target.expect_model({"the target"});
}

void indirect(Test& t, const Kind& kind) {
  need_kind(t, kind);
  need(device_value<cl_uint>(t, CL_DEVICE_ADDRESS_BITS) == 8 * sizeof(void*),
       "pointers as wide as the host's");
  t.subcase("by", "list", [&] { reach_indirectly(t, kind, true); });
  t.subcase("by", "flag", [&] { reach_indirectly(t, kind, false); });
}

// Copies and fills

void copy(Test& t, cl_bool blocking, void* to, const void* from, std::size_t size) {
  check_call(UTEST_EXTENSION(t, clEnqueueMemcpyINTEL)(t.queue()(), blocking, to, from, size, 0,
                                                      nullptr, nullptr),
             "clEnqueueMemcpyINTEL");
  if (blocking == CL_FALSE) t.queue().finish();
}

void copy_between(Test& t, const Kind& to, const Kind& from) {
  Allocation target(t, to, store_size);
  const Allocation source(t, from, store_size);
  copy(t, CL_TRUE, target.pointer + 3, source.pointer + 64, 301);
  std::copy_n(&source.model[64], 301, &target.model[3]);
  target.expect_model({"the target of a blocking copy"});
  copy(t, CL_FALSE, target.pointer + store_size - 1, source.pointer + 5, 1);
  target.model.back() = source.model[5];
  target.expect_model({"the target of a copy of one byte"});
  source.expect_model({"the source"});
}

void copies(Test& t, const Kind& kind) {
  Allocation store(t, kind, store_size);
  for (const Kind& from : kinds) {
    if (device_value<cl_bitfield>(t, from.capabilities) == 0) continue;
    t.subcase("from", from.name, [&] { copy_between(t, kind, from); });
  }
  t.subcase("from", "itself", [&] {
    copy(t, CL_TRUE, store.pointer + 101, store.pointer + 1, 100);  // Adjacent, so no overlap.
    std::copy_n(&store.model[1], 100, &store.model[101]);
    store.expect_model({"the allocation"});
  });
  t.subcase("from", "ordinary_memory", [&] {
    const HostBytes there(t.random().bytes(333), 1);
    const HostBytes back(there.size(), 0, 3);
    copy(t, CL_FALSE, store.pointer + 9, there.data(), there.size());
    std::ranges::copy(there.span(), &store.model[9]);
    store.expect_model({"the allocation"});
    copy(t, CL_TRUE, back.data(), store.pointer + 9, back.size());
    back.expect_equal(t, there.span(), {"what was copied back"});
  });
}

void fills(Test& t, const Kind& kind) {
  Allocation store(t, kind, store_size);
  for (std::size_t size = 1; size <= largest_type_size(t); size *= 2) {
    t.subcase("pattern", size, [&] {
      store.write(t.random().bytes(store_size));
      Bytes pattern = t.random().bytes(size);
      for (std::size_t i = 0; i < 5 * size; ++i)
        store.model[size + i] = pattern[i % size];
      Gate gate(t);
      check_call(UTEST_EXTENSION(t, clEnqueueMemFillINTEL)(t.queue()(), store.pointer + size,
                                                           pattern.data(), size, 5 * size, 1,
                                                           gate.list(), nullptr),
                 "clEnqueueMemFillINTEL");
      std::ranges::fill(pattern, 0);  // The call has copied it.
      gate.open();
      t.queue().finish();
      store.expect_model({"the allocation"});
    });
  }
}

// Each command with its wait list, its event and its errors

/// A valid command, which a test can also hold back.
struct Operation : Command {
  Operation(Test& test, const Kind& kind, cl_command_type command_type)
      : Command(test), type(command_type), store(t, kind, store_size), outcome(store.model) {}
  using Command::enqueue;
  Bytes state() override { return store.read(); }

  cl_command_type type;
  Allocation store;
  Bytes outcome;  ///< What the store holds after the command.
  std::uint8_t* target = store.pointer;
  std::size_t size = 48;
};

struct Fill : Operation {
  explicit Fill(Test& test) : Operation(test, device, CL_COMMAND_MEMFILL_INTEL) {
    std::fill_n(outcome.begin(), size, bytes[0]);
  }
  Answer enqueue(cl_event* event) override {
    const cl_int status = UTEST_EXTENSION(t, clEnqueueMemFillINTEL)(
        queue, target, pattern, pattern_size, size, wait_count, wait_list, event);
    return answer_of_command(status, event);
  }

  Bytes bytes = Bytes(store_size, 0x5A);
  const void* pattern = bytes.data();
  std::size_t pattern_size = 4;
};

struct Copy : Operation {
  explicit Copy(Test& test) : Operation(test, device, CL_COMMAND_MEMCPY_INTEL) {
    target += 256;
    std::copy_n(&outcome[512], size, &outcome[256]);
  }
  Answer enqueue(cl_event* event) override {
    const cl_int status = UTEST_EXTENSION(t, clEnqueueMemcpyINTEL)(
        queue, CL_FALSE, target, source, size, wait_count, wait_list, event);
    return answer_of_command(status, event);
  }

  const std::uint8_t* source = store.pointer + 512;
};

struct Migrate : Operation {
  explicit Migrate(Test& test) : Operation(test, shared, CL_COMMAND_MIGRATEMEM_INTEL) {}
  Answer enqueue(cl_event* event) override {
    const cl_int status = UTEST_EXTENSION(t, clEnqueueMigrateMemINTEL)(
        queue, target, size, flags, wait_count, wait_list, event);
    return answer_of_command(status, event);
  }

  cl_mem_migration_flags flags = CL_MIGRATE_MEM_OBJECT_HOST;
};

struct Advise : Operation {
  explicit Advise(Test& test) : Operation(test, shared, CL_COMMAND_MEMADVISE_INTEL) {
    // The extension defines no advice, and lets a device refuse any.
    need(Advise::enqueue(nullptr).status != CL_INVALID_VALUE, "a device that takes empty advice");
    t.queue().finish();
  }
  Answer enqueue(cl_event* event) override {
    const cl_int status = UTEST_EXTENSION(t, clEnqueueMemAdviseINTEL)(queue, target, size, 0,
                                                                      wait_count, wait_list, event);
    return answer_of_command(status, event);
  }
};

void hold_back(Test& t, Operation& operation) {
  Gate second(t);
  Gate first(t.context());
  const std::array gates{first.event()(), second.event()()};
  operation.wait_count = gates.size();
  operation.wait_list = gates.data();
  cl::Event event;
  if (!t.expect_status(operation.enqueue(&event()).status, {CL_SUCCESS}, "the command")) return;
  first.open();
  expect_held(t, t.queue(), event);
  second.open();
  expect_event(t, event, operation.type, t.queue());
  t.expect_equal(operation.state(), operation.outcome, {"the allocation"});
}

template <class SomeOperation>
void event_of(Test& t) {
  SomeOperation operation(t);
  hold_back(t, operation);
}

void migrate_to_device(Test& t) {
  need(extension_version(t, extension) >= CL_MAKE_VERSION(1, 2, 0),
       std::string(extension) + " 1.2");
  Migrate migration(t);
  migration.flags = 0;
  hold_back(t, migration);
}

constexpr const char* event_rule = "A command waits for its list, and its event describes it.";

const Register tests[] = {
    {about("argument", "A kernel takes any pointer into an allocation."), kinds, arguments},
    {about("argument.null", "A kernel takes a NULL pointer."), null_argument},
    {about("argument.any_pointer", "Any pointer can be set as an argument."),
     any_pointer_as_argument},
    {about("indirect", "A kernel reaches the allocations that its execution information names."),
     kinds, indirect},
    {about("memcpy", "A copy moves exactly its bytes, between any kinds of memory."), kinds,
     copies},
    {about("mem_fill", "A fill repeats the pattern of the call over exactly its bytes."), kinds,
     fills},
    {about("mem_fill.event", event_rule), event_of<Fill>},
    {about("memcpy.event", event_rule), event_of<Copy>},
    {about("migrate_mem.event", event_rule), event_of<Migrate>},
    {about("migrate_mem.to_device", "A migration without flags is valid."), migrate_to_device},
    {about("mem_advise.event", event_rule), event_of<Advise>},
};

EntryPointInfo entry_point(const std::string& name, const std::string& function) {
  return {"ext.usm." + name, function, {needs::extension(extension)}};
}

const RegisterMistakes<Fill> fill_mistakes{
    entry_point("mem_fill", "clEnqueueMemFillINTEL"),
    {{.name = "null_target",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The target cannot be NULL.",
      .make = [](Fill& c) { c.target = nullptr; }},
     {.name = "misaligned_target",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The target must be aligned to the size of the pattern.",
      .make = [](Fill& c) { c.target += 2; }},
     {.name = "null_pattern",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The pattern cannot be NULL.",
      .make = [](Fill& c) { c.pattern = nullptr; }},
     {.name = "zero_pattern_size",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The size of the pattern must be a power of two.",
      .make = [](Fill& c) { c.pattern_size = 0; }},
     {.name = "odd_pattern_size",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The size of the pattern must be a power of two.",
      .make =
          [](Fill& c) {
            c.pattern_size = 3;
            c.target += 3 - reinterpret_cast<std::uintptr_t>(c.target) % 3;
          }},
     {.name = "large_pattern",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The pattern cannot be larger than the largest vector.",
      .make =
          [](Fill& c) {
            c.size = c.pattern_size = 256;
            c.target += 256 - reinterpret_cast<std::uintptr_t>(c.target) % 256;
          }},
     {.name = "partial_pattern",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The size must be a multiple of that of the pattern.",
      .make = [](Fill& c) { c.size += 2; }}}};

const RegisterMistakes<Copy> copy_mistakes{
    entry_point("memcpy", "clEnqueueMemcpyINTEL"),
    {{.name = "null_target",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The target cannot be NULL.",
      .make = [](Copy& c) { c.target = nullptr; }},
     {.name = "null_source",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The source cannot be NULL.",
      .make = [](Copy& c) { c.source = nullptr; }},
     {.name = "overlap_at_start",
      .allowed = {CL_MEM_COPY_OVERLAP},
      .rule = "The source and the target cannot share a byte.",
      .make = [](Copy& c) { c.source = c.target - c.size + 1; }},
     {.name = "overlap_at_end",
      .allowed = {CL_MEM_COPY_OVERLAP},
      .rule = "The source and the target cannot share a byte.",
      .make = [](Copy& c) { c.source = c.target + c.size - 1; }}}};

const RegisterMistakes<Migrate> migrate_mistakes{
    entry_point("migrate_mem", "clEnqueueMigrateMemINTEL"),
    {{.name = "unknown_flag",
      .allowed = {CL_INVALID_VALUE},
      .rule = "Each flag must be a migration flag.",
      .make = [](Migrate& c) { c.flags |= unassigned_bit; }}}};

const RegisterMistakes<Advise> advise_mistakes{entry_point("mem_advise", "clEnqueueMemAdviseINTEL"),
                                               {}};

struct SetArgument : Call {
  using Call::Call;
  Answer make() override {
    return {UTEST_EXTENSION(t, clSetKernelArgMemPointerINTEL)(kernel(), index, store.pointer)};
  }

  Allocation store{t, device, 64};
  cl::Kernel kernel = kernel_named(t, "mix_in");
  cl_uint index = 2;
};

const RegisterMistakes<SetArgument> argument_mistakes{
    entry_point("set_kernel_arg_mem_pointer", "clSetKernelArgMemPointerINTEL"),
    {{.name = "null_kernel",
      .allowed = {CL_INVALID_KERNEL},
      .rule = "The kernel must be valid.",
      .make = [](SetArgument& c) { c.kernel = cl::Kernel(); }},
     {.name = "index_past_end",
      .allowed = {CL_INVALID_ARG_INDEX},
      .rule = "The index must be that of an argument.",
      .make = [](SetArgument& c) { ++c.index; }}}};

}  // namespace
}  // namespace utest::ext::usm
