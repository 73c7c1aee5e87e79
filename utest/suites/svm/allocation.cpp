// Shared Virtual Memory: clSVMAlloc, clSVMFree and clEnqueueSVMFree.
#include <algorithm>
#include <list>
#include <map>
#include <thread>

#include "utest/features.hpp"
#include "utest/mistakes.hpp"
#include "utest/suites/svm/shared_memory.hpp"
#include "utest/waiting.hpp"

namespace utest::svm {
namespace {

void alignments(Test& t, const Sharing& sharing) {
  const std::size_t largest = largest_type_size(t);
  for (cl_uint alignment = 0; alignment <= largest; alignment = std::max(1U, 2 * alignment)) {
    t.subcase("alignment", alignment, [&] {
      // Several live at once, so that they are not all aligned by chance.
      std::list<SharedMemory> allocations;
      std::vector<std::size_t> remainders;
      for (const std::size_t size : {1, 3, 17, 40, 100, 129, 1000, 4097}) {
        const SharedMemory& memory =
            allocations.emplace_back(t.device(), sharing, size, 0, alignment);
        remainders.push_back(address_of(memory.data()) % (alignment == 0 ? largest : alignment));
      }
      t.expect_equal(remainders, std::vector<std::size_t>(remainders.size()),
                     {"the addresses modulo the alignment"});
    });
  }
}

const Register alignment_tests{
    {.name = "svm.alloc.alignment",
     .rule = "An allocation has the alignment asked for, or for 0 that of the largest data type."},
    allocated_sharings,
    alignments};

void churn(Test& t, const Sharing& sharing) {
  const int rounds = t.by_level(20, 1000, 20'000);
  std::array<std::optional<SharedMemory>, 9> living;
  for (int round = 0; round < rounds; ++round) {
    std::optional<SharedMemory>& memory = living.at(t.random().between(0, living.size() - 1));
    if (memory && !memory->expect_model(t, "an allocation after others came and went")) return;
    const std::size_t size = t.random().between(1, round % 10 == 0 ? 9000 : 300);
    memory.emplace(t.device(), sharing, size);
    memory->model.assign(size, round);
    memory->write(memory->model);
    t.progress(static_cast<double>(round) / rounds);
  }
}

const Register churn_tests{
    {.name = "svm.alloc.churn",
     .rule = "Each allocation is memory of its own, of at least the size asked for."},
    allocated_sharings,
    churn};

void free_null(Test& t) {
  const SharedMemory memory(t, coarse, 100);
  clSVMFree(t.context()(), nullptr);
  memory.expect_model(t, "another allocation");
}

const Register free_null_test{
    {.name = "svm.free.null", .rule = "clSVMFree does nothing with NULL."}, free_null};

void free_now(Test& t, void* pointer, const std::string& how) {
  if (how == "directly") {
    clSVMFree(t.context()(), pointer);
    return;
  }
  check_call(clEnqueueSVMFree(t.queue()(), 1, &pointer, nullptr, nullptr, 0, nullptr, nullptr),
             "clEnqueueSVMFree");
  t.queue().finish();
}

/// Nothing shows that memory was freed, except that allocations never run out. A driver that hands
/// out an address for the second time has shown enough, so most see only a few small allocations.
void freed_memory_returns(Test& t, const std::string& how) {
  require_sharing(t.device(), coarse);
  // On a CPU, untouched memory costs only addresses, of which there are 47 bits.
  const bool is_cpu = t.capabilities().type == "cpu";
  const std::uint64_t supply = is_cpu ? std::uint64_t{1} << 47 : t.capabilities().global_memory;
  std::size_t largest = std::min<std::uint64_t>(
      {t.capabilities().max_allocation, std::uint64_t{1} << (is_cpu ? 33 : 26), SIZE_MAX / 8});
  const std::size_t smallest = std::min<std::size_t>(largest, 1 << 20);
  constexpr int most_rounds = 1 << 18;

  std::map<std::uintptr_t, std::uintptr_t> start_by_end;
  std::size_t size = smallest;
  std::uint64_t total = 0;
  for (int round = 1; round <= most_rounds && total <= supply; ++round) {
    void* pointer = clSVMAlloc(t.context()(), CL_MEM_READ_WRITE, size, 0);
    if (pointer == nullptr && size > smallest) {  // That much need not be available.
      size = largest = std::max(size / 2, smallest);
      continue;
    }
    if (!t.expect(pointer != nullptr, "an allocation succeeds when all before it were freed",
                  {{"bytes freed", Value::of(total)}, {"size", Value::of(size)}})) {
      t.retire_worker();
      return;
    }
    const std::uintptr_t start = address_of(pointer);
    free_now(t, pointer, how);

    const auto earlier = start_by_end.upper_bound(start);
    if (earlier != start_by_end.end() && earlier->second < start + size) return;
    start_by_end[start + size] = start;
    total += size;
    t.progress(static_cast<double>(total) / static_cast<double>(supply + largest));
    if (round % 32 == 0) size = std::min(2 * size, largest);
  }
}

const Register freed_memory_tests{{.name = "svm.free.memory_returns",
                                   .rule = "Memory that was freed can be allocated again.",
                                   .exclusive = true},
                                  std::vector<std::string>{"directly", "enqueued"},
                                  freed_memory_returns};

// The callback of clEnqueueSVMFree

/// What the callback received. Global, since user_data is under test and a callback may be late.
struct {
  cl_command_queue queue = nullptr;
  std::vector<std::uintptr_t> addresses;
  void* user_data = nullptr;
  void* log_ticket = nullptr;
} received;

void CL_CALLBACK note_free(cl_command_queue queue, cl_uint count, void** pointers,
                           void* user_data) {
  received.queue = queue;
  for (cl_uint i = 0; i < count; ++i)
    received.addresses.push_back(address_of(pointers[i]));
  received.user_data = user_data;
  CallbackLog::add(received.log_ticket, queue);
}

void free_with_callback(Test& t, const Sharing& sharing) {
  for (const bool has_user_data : {true, false}) {
    // The callback frees nothing, so these stay usable until they go.
    std::list<SharedMemory> allocations;
    std::vector<void*> pointers;
    std::vector<std::uintptr_t> addresses;
    for (const std::size_t size : {100, 1, 5000}) {
      pointers.push_back(allocations.emplace_back(t, sharing, size).data());
      addresses.push_back(address_of(pointers.back()));
    }
    const CallbackLog log;
    received = {};
    received.log_ticket = log.user_data();
    void* user_data = has_user_data ? &received : nullptr;

    Gate gate(t);
    check_call(clEnqueueSVMFree(t.queue()(), pointers.size(), pointers.data(), note_free, user_data,
                                1, gate.list(), nullptr),
               "clEnqueueSVMFree");
    std::ranges::fill(pointers, nullptr);
    t.queue().flush();
    std::this_thread::sleep_for(std::chrono::milliseconds(10));  // Time to call too early.
    t.expect(log.entries().empty(), "the callback waits for the wait list");
    gate.open();
    t.queue().finish();
    if (!log.expect_count(t, 1)) {
      t.retire_worker();
      return;
    }

    t.expect(received.queue == t.queue()(), "the callback gets the queue");
    t.expect(received.user_data == user_data, "the callback gets user_data");
    t.expect_equal(received.addresses, addresses, {"the pointers that the callback got"});
    for (const SharedMemory& memory : allocations)
      memory.expect_model(t, "memory that the callback chose to keep");
  }
}

const Register callback_tests{
    {.name = "svm.free.callback",
     .rule = "Freeing is left to the callback, which gets the queue, the pointers and user_data."},
    all_sharings,
    free_with_callback};

void free_in_order(Test& t, const Sharing& sharing) {
  constexpr std::size_t size = 1 << 18;
  SharedMemory first(t, sharing, 64);
  SharedMemory second(t, sharing, size);
  const SharedMemory copy(t.device(), sharing, size);
  const SharedMemory bystander(t, sharing, 64);

  Gate gate(t);
  check_call(clEnqueueSVMMemcpy(t.queue()(), CL_FALSE, copy.data(), second.data(), size, 1,
                                gate.list(), nullptr),
             "clEnqueueSVMMemcpy");
  std::array<void*, 2> pointers{first.disown(), second.disown()};
  check_call(
      clEnqueueSVMFree(t.queue()(), 2, pointers.data(), nullptr, nullptr, 0, nullptr, nullptr),
      "clEnqueueSVMFree");
  pointers.fill(nullptr);
  gate.open();
  t.expect_equal(copy.read(), second.model, {"what was copied before the memory went"});
  bystander.expect_model(t, "another allocation");
}

const Register in_order_tests{
    {.name = "svm.free.in_order",
     .rule = "Without a callback, the command frees the listed memory after earlier commands."},
    allocated_sharings,
    free_in_order};

// clSVMAlloc has no error code, so it only has to return NULL.

struct AllocArguments {
  Test& t;
  cl_context context = t.context()();
  cl_svm_mem_flags flags = CL_MEM_READ_WRITE;
  std::size_t size = 64;
  cl_uint alignment = 0;
};

struct AllocMistake {
  std::string name;
  void (*make)(AllocArguments&);
};

void ask_for_missing(AllocArguments& a, const Sharing& sharing) {
  require_no_sharing(a.t.device(), sharing);
  a.flags |= *sharing.flags;
}

const std::vector<AllocMistake> alloc_mistakes{
    {"null_context", [](AllocArguments& a) { a.context = nullptr; }},
    {"read_write_and_read_only", [](AllocArguments& a) { a.flags |= CL_MEM_READ_ONLY; }},
    {"read_write_and_write_only", [](AllocArguments& a) { a.flags |= CL_MEM_WRITE_ONLY; }},
    {"read_only_and_write_only",
     [](AllocArguments& a) { a.flags = CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY; }},
    {"atomics_without_fine_grain", [](AllocArguments& a) { a.flags |= CL_MEM_SVM_ATOMICS; }},
    {"host_pointer_flag", [](AllocArguments& a) { a.flags |= CL_MEM_ALLOC_HOST_PTR; }},
    {"host_access_flag", [](AllocArguments& a) { a.flags |= CL_MEM_HOST_READ_ONLY; }},
    {"unknown_flag", [](AllocArguments& a) { a.flags |= unassigned_bit; }},
    {"unsupported_fine_grain", [](AllocArguments& a) { ask_for_missing(a, fine); }},
    {"unsupported_atomics", [](AllocArguments& a) { ask_for_missing(a, atomics); }},
    {"zero_size", [](AllocArguments& a) { a.size = 0; }},
    {"size_above_limit", [](AllocArguments& a) { a.size = a.t.capabilities().max_allocation + 1; }},
    {"largest_size", [](AllocArguments& a) { a.size = SIZE_MAX; }},
    {"odd_alignment", [](AllocArguments& a) { a.alignment = 3; }},
    {"alignment_of_48", [](AllocArguments& a) { a.alignment = 48; }},
};

void refused_allocation(Test& t, const AllocMistake& mistake) {
  require_sharing(t.device(), coarse);
  const auto allocates = [&](const AllocArguments& a) {
    void* pointer = clSVMAlloc(a.context, a.flags, a.size, a.alignment);
    if (pointer != nullptr) clSVMFree(t.context()(), pointer);
    return pointer != nullptr;
  };
  AllocArguments wrong{t};
  mistake.make(wrong);
  if (!t.expect(allocates({t}), "clSVMAlloc without the mistake returns memory")) return;
  t.expect(!allocates(wrong), "clSVMAlloc returns NULL");
}

const Register alloc_error_tests{
    {.name = "svm.svm_alloc.error",
     .rule = "clSVMAlloc fails unless its context, flags, size and alignment are valid and "
             "supported."},
    alloc_mistakes,
    refused_allocation};

}  // namespace
}  // namespace utest::svm
