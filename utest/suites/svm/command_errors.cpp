// The errors of the SVM commands.
#include "utest/mistakes.hpp"
#include "utest/suites/svm/shared_memory.hpp"

namespace utest::svm {
namespace {

constexpr std::size_t allocation_size = 2048;

class OnMemory : public Command {
 public:
  using Command::Command;

  Bytes state() override { return memory.read(); }

  SharedMemory memory{t, coarse, allocation_size};
};

class Copy : public OnMemory {
 public:
  using OnMemory::OnMemory;

  std::uint8_t* source = memory.data() + 512;
  std::uint8_t* target = memory.data();
  std::size_t size = 100;

 private:
  Answer enqueue(cl_event* event) override {
    return {.status = clEnqueueSVMMemcpy(queue, CL_FALSE, target, source, size, wait_count,
                                         wait_list, event)};
  }
};

constexpr const char* no_overlap = "The source and the target of a copy must not overlap.";

const RegisterMistakes<Copy> copy_tests{
    {.name = "svm.svm_memcpy", .function = "clEnqueueSVMMemcpy"},
    {
        {.name = "null_target",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The target must not be NULL.",
         .make = [](Copy& c) { c.target = nullptr; }},
        {.name = "null_source",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The source must not be NULL.",
         .make = [](Copy& c) { c.source = nullptr; }},
        {.name = "same_region",
         .allowed = {CL_MEM_COPY_OVERLAP},
         .rule = no_overlap,
         .make = [](Copy& c) { c.target = c.source; }},
        {.name = "overlap_at_last_byte",
         .allowed = {CL_MEM_COPY_OVERLAP},
         .rule = no_overlap,
         .make = [](Copy& c) { c.target = c.source + c.size - 1; }},
        {.name = "overlap_at_first_byte",
         .allowed = {CL_MEM_COPY_OVERLAP},
         .rule = no_overlap,
         .make = [](Copy& c) { c.target = c.source - c.size + 1; }},
    }};

class Fill : public OnMemory {
 public:
  using OnMemory::OnMemory;

  /// Moves the region to a multiple of the pattern's size, so that nothing else is wrong.
  void use_pattern_size(std::size_t bytes) {
    const std::uintptr_t address = address_of(target);
    target += round_up(address, bytes) - address;
    pattern_size = bytes;
    size = 4 * bytes;
  }

  std::uint8_t* target = memory.data();
  const void* pattern = zeros_.data();
  std::size_t pattern_size = 8;
  std::size_t size = 64;

 private:
  Answer enqueue(cl_event* event) override {
    return {.status = clEnqueueSVMMemFill(queue, target, pattern, pattern_size, size, wait_count,
                                          wait_list, event)};
  }

  alignas(256) static constexpr std::array<std::uint8_t, 256> zeros_{};
};

const RegisterMistakes<Fill> fill_tests{
    {.name = "svm.svm_mem_fill", .function = "clEnqueueSVMMemFill"},
    {
        {.name = "null_pointer",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The pointer must not be NULL.",
         .make = [](Fill& c) { c.target = nullptr; }},
        {.name = "misaligned_pointer",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The pointer must be aligned to the pattern's size.",
         .make = [](Fill& c) { c.target += c.pattern_size / 2; }},
        {.name = "null_pattern",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The pattern must not be NULL.",
         .make = [](Fill& c) { c.pattern = nullptr; }},
        {.name = "zero_pattern_size",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The pattern's size must not be 0.",
         .make = [](Fill& c) { c.pattern_size = 0; }},
        {.name = "pattern_size_of_12",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The pattern's size must be a power of two.",
         .make = [](Fill& c) { c.use_pattern_size(12); }},
        {.name = "pattern_size_of_256",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The pattern's size must not exceed 128.",
         .make = [](Fill& c) { c.use_pattern_size(256); }},
        {.name = "size_not_a_multiple",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The size must be a multiple of the pattern's.",
         .make = [](Fill& c) { c.size += c.pattern_size / 2; }},
    }};

class Map : public OnMemory {
 public:
  using OnMemory::OnMemory;

  void* pointer = memory.data();
  std::size_t size = 64;
  cl_map_flags flags = CL_MAP_READ;

 private:
  Answer enqueue(cl_event* event) override {
    const cl_int status =
        clEnqueueSVMMap(queue, CL_FALSE, flags, pointer, size, wait_count, wait_list, event);
    if (status == CL_SUCCESS) clEnqueueSVMUnmap(queue, pointer, 0, nullptr, nullptr);
    return {.status = status};
  }
};

const RegisterMistakes<Map> map_tests{
    {.name = "svm.svm_map", .function = "clEnqueueSVMMap"},
    {
        {.name = "null_pointer",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The pointer must not be NULL.",
         .make = [](Map& c) { c.pointer = nullptr; }},
        {.name = "zero_size",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The size must not be 0.",
         .make = [](Map& c) { c.size = 0; }},
        {.name = "unknown_flag",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The map flags must be valid.",
         .make = [](Map& c) { c.flags |= unassigned_bit; }},
        {.name = "read_and_invalidate",
         .allowed = {CL_INVALID_VALUE},
         .rule = "CL_MAP_WRITE_INVALIDATE_REGION excludes CL_MAP_READ.",
         .make = [](Map& c) { c.flags |= CL_MAP_WRITE_INVALIDATE_REGION; }},
        {.name = "write_and_invalidate",
         .allowed = {CL_INVALID_VALUE},
         .rule = "CL_MAP_WRITE_INVALIDATE_REGION excludes CL_MAP_WRITE.",
         .make = [](Map& c) { c.flags = CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION; }},
    }};

class Unmap : public Command {
 public:
  explicit Unmap(Test& test) : Command(test) { memory.acquire(); }

  SharedMemory memory{t, coarse, allocation_size};
  void* pointer = memory.data();

 private:
  Answer enqueue(cl_event* event) override {
    const cl_int status = clEnqueueSVMUnmap(queue, pointer, wait_count, wait_list, event);
    if (status != CL_SUCCESS) memory.hand_back();
    return {.status = status};
  }
};

const RegisterMistakes<Unmap> unmap_tests{
    {.name = "svm.svm_unmap", .function = "clEnqueueSVMUnmap"},
    {{.name = "null_pointer",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The pointer must not be NULL.",
      .make = [](Unmap& c) { c.pointer = nullptr; }}}};

class Migrate : public OnMemory {
 public:
  using OnMemory::OnMemory;

  std::array<const void*, 2> starts{memory.data(), memory.data() + allocation_size / 2};
  std::array<std::size_t, 2> sizes{64, allocation_size / 2};
  cl_uint count = starts.size();
  const void** pointers = starts.data();
  cl_mem_migration_flags flags = 0;

 private:
  Answer enqueue(cl_event* event) override {
    return {.status = clEnqueueSVMMigrateMem(queue, count, pointers, sizes.data(), flags,
                                             wait_count, wait_list, event)};
  }
};

const RegisterMistakes<Migrate> migrate_tests{
    {.name = "svm.svm_migrate_mem",
     .function = "clEnqueueSVMMigrateMem",
     .needs = {needs::opencl(2, 1)}},
    {
        {.name = "zero_count",
         .allowed = {CL_INVALID_VALUE},
         .rule = "There must be at least one pointer.",
         .make = [](Migrate& c) { c.count = 0; }},
        {.name = "null_list",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The list of pointers must not be NULL.",
         .make = [](Migrate& c) { c.pointers = nullptr; }},
        {.name = "unknown_flag",
         .allowed = {CL_INVALID_VALUE},
         .rule = "The migration flags must be valid.",
         .make = [](Migrate& c) { c.flags = unassigned_bit; },
         .needs = {needs::opencl(3, 1)}},
        {.name = "range_past_the_end",
         .allowed = {CL_INVALID_VALUE},
         .rule = "Each range must lie within an allocation.",
         .make = [](Migrate& c) { ++c.sizes[1]; }},
        {.name = "null_in_list",
         .allowed = {CL_INVALID_VALUE},
         .rule = "Each range must lie within an allocation.",
         .make = [](Migrate& c) { c.starts[1] = nullptr; }},
    }};

/// The callback frees nothing, so the memory stays whatever the driver does.
class Free : public OnMemory {
 public:
  using OnMemory::OnMemory;

  cl_uint count = 1;
  void** pointers = &pointer_;

 private:
  Answer enqueue(cl_event* event) override {
    const auto keep = [](cl_command_queue, cl_uint, void**, void*) {};
    return {.status = clEnqueueSVMFree(queue, count, pointers, keep, nullptr, wait_count, wait_list,
                                       event)};
  }

  void* pointer_ = memory.data();
};

void wait_for_finished_event(Free& call) {
  cl::UserEvent event(call.t.context());
  event.setStatus(CL_COMPLETE);
  call.wait_for(event);
}

/// The usual mistakes are spelled out, since this command lists no code for a foreign event.
void register_free_mistakes() {
  static cl_event no_event = nullptr;
  const std::vector<Mistake<Free>> mistakes{
      {.name = "list_without_count",
       .allowed = {CL_INVALID_VALUE},
       .rule = "If the list of pointers is not NULL, its count must not be 0.",
       .make = [](Free& c) { c.count = 0; }},
      {.name = "count_without_list",
       .allowed = {CL_INVALID_VALUE},
       .rule = "If the list of pointers is NULL, its count must be 0.",
       .make = [](Free& c) { c.pointers = nullptr; }},
      {.name = "null_queue",
       .allowed = {CL_INVALID_COMMAND_QUEUE},
       .rule = "A command needs a valid queue.",
       .make = [](Free& c) { c.queue = nullptr; }},
      {.name = "count_without_wait_list",
       .allowed = {CL_INVALID_EVENT_WAIT_LIST},
       .rule = "If the wait list is NULL, its count must be 0.",
       .make = [](Free& c) { c.wait_list = nullptr; },
       .prepare = wait_for_finished_event},
      {.name = "wait_list_without_count",
       .allowed = {CL_INVALID_EVENT_WAIT_LIST},
       .rule = "If the wait list is not NULL, its count must be greater than 0.",
       .make = [](Free& c) { c.wait_count = 0; },
       .prepare = wait_for_finished_event},
      {.name = "null_in_wait_list",
       .allowed = {CL_INVALID_EVENT_WAIT_LIST},
       .rule = "The events of a wait list must be valid.",
       .make = [](Free& c) { c.wait_list = &no_event; },
       .prepare = wait_for_finished_event},
  };
  for (const Mistake<Free>& mistake : mistakes) {
    register_mistake(
        {.name = "svm.svm_free", .function = "clEnqueueSVMFree"},
        [](Test& t) { return std::make_unique<Free>(t); }, for_any_call(mistake), Location::here());
  }
}

const RegisterLater free_tests{register_free_mistakes};

}  // namespace
}  // namespace utest::svm
