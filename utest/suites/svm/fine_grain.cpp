// SVM Sharing Granularity: the host and a running kernel use one allocation at the same time.
// Neither waits for the other, since a kernel may start as late as the driver likes.
#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>

#include "utest/suites/svm/shared_memory.hpp"
#include "utest/waiting.hpp"

namespace utest::svm {
namespace {

constexpr std::array fine_sharings{fine, atomics, system_wide};

bool is_over(const cl::Event& event) {
  return event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_COMPLETE;
}

void written_while_queued(Test& t, const Sharing& sharing) {
  constexpr std::size_t items = 32;
  const cl::Kernel kernel = svm_kernel(t, "count_in_even_bytes");
  SharedMemory memory(t, sharing, 2 * items);
  set_pointer(kernel, 0, memory.data());
  set_arguments(kernel, {cl_uint{1}}, 1);
  Gate gate(t);
  const cl::Event done = enqueue(t, kernel, items, {gate.event()});
  t.queue().flush();
  memory.model = t.random().integers<std::uint8_t>(memory.size());
  std::ranges::copy(memory.model, memory.data());
  gate.open();
  wait_for({done});
  for (std::size_t i = 0; i < items; ++i)
    ++memory.model[2 * i];
  t.expect_equal(std::span(memory.data(), memory.size()), memory.model, {"the bytes"});
}

const Register queued_tests{{.name = "svm.fine_grain.written_while_queued",
                             .rule = "Fine-grained memory is consistent at events, without a map.",
                             .batch = kernel_batch},
                            fine_sharings,
                            written_while_queued};

void neighbouring_bytes(Test& t, const Sharing& sharing) {
  constexpr std::size_t items = 128;
  const cl_uint rounds = t.by_level(3, 5001, 5001);
  const cl::Kernel kernel = svm_kernel(t, "count_in_even_bytes");
  SharedMemory memory(t, sharing, 2 * items);
  set_pointer(kernel, 0, memory.data());
  set_arguments(kernel, {rounds}, 1);
  const cl::Event done = enqueue(t, kernel, items);
  t.queue().flush();
  cl_uint host_rounds = 0;
  volatile std::uint8_t* shared = memory.data();
  do {
    for (std::size_t i = 0; i < items; ++i)
      shared[2 * i + 1] = shared[2 * i + 1] + 1;
    ++host_rounds;
  } while (!is_over(done));
  wait_for({done});
  for (std::size_t i = 0; i < memory.size(); ++i)
    memory.model[i] += i % 2 == 0 ? rounds : host_rounds;
  memory.expect_model(t, "the kernel's even and the host's odd bytes");
}

const Register neighbour_tests{
    {.name = "svm.fine_grain.neighbouring_bytes",
     .rule = "The host and a kernel may update different bytes of fine-grained memory at once.",
     .batch = kernel_batch},
    fine_sharings,
    neighbouring_bytes};

constexpr std::array atomic_sharings{atomics, system_wide};

cl::Kernel atomic_kernel(Test& t, const std::string& name) {
  require_sharing(t.device(), atomics);
  if (t.capabilities().c_versions.contains({3, 0})) {
    t.require(needs::c_feature("__opencl_c_atomic_scope_all_devices"));
    t.require(needs::c_feature("__opencl_c_atomic_order_acq_rel"));
  }
  return svm_kernel(t, name, " -DHAS_SHARED_ATOMICS");
}

void tickets(Test& t, const Sharing& sharing) {
  constexpr std::size_t items = 64;
  const cl_uint each = t.by_level(4, 1000, 1000);
  const cl::Kernel kernel = atomic_kernel(t, "take_tickets");
  const SharedMemory memory(t.device(), sharing, sizeof(cl_uint));
  memory.write(Words{0});
  Buffer<cl_uint> device_tickets = t.output<cl_uint>(items * each);
  set_pointer(kernel, 0, memory.data());
  set_arguments(kernel, {device_tickets, each}, 1);

  const cl::Event done = enqueue(t, kernel, items);
  t.queue().flush();
  const std::atomic_ref counter(*memory.data<cl_uint>());
  // The host keeps its tickets for the time in which the kernel takes some too.
  while (counter.load() == 0 && !is_over(done))
    std::this_thread::yield();
  Words taken(device_tickets.size());
  for (cl_uint& ticket : taken)
    ticket = counter.fetch_add(1, std::memory_order_relaxed);
  wait_for({done});

  std::ranges::copy(device_tickets.read(), std::back_inserter(taken));
  std::ranges::sort(taken);
  Words expected(taken.size());
  std::iota(expected.begin(), expected.end(), 0);
  t.expect_equal(counter.load(), expected.size(), {"the counter"});
  t.expect_equal(taken, expected, {"the tickets of both sides, sorted"});
}

const Register ticket_tests{
    {.name = "svm.atomics.tickets",
     .rule = "Atomic additions by the host and a kernel to one counter lose no update.",
     .batch = kernel_batch},
    atomic_sharings,
    tickets};

void letters(Test& t, const Sharing& sharing) {
  enum State : cl_uint { empty, posted, answered };
  const std::size_t items = t.by_level(200, 20'000, 20'000);
  const cl::Kernel kernel = atomic_kernel(t, "answer_letters");
  const SharedMemory states(t.device(), sharing, items * sizeof(cl_uint));
  const SharedMemory letters(t.device(), sharing, items * sizeof(cl_uint));
  states.write(Words(items, empty));
  letters.write(Words(items));
  const Words texts = t.random().integers<cl_uint>(items);
  const auto state = [&](std::size_t i) { return std::atomic_ref(states.data<cl_uint>()[i]); };
  const auto post = [&](std::size_t first) {
    for (std::size_t i = first; i < items; i += 2) {
      letters.data<cl_uint>()[i] = texts[i];
      state(i).store(posted, std::memory_order_release);
    }
  };

  post(0);
  set_pointer(kernel, 0, states.data());
  set_pointer(kernel, 1, letters.data());
  const cl::Event done = enqueue(t, kernel, items);
  t.queue().flush();
  post(1);

  // Each answer is read as soon as it shows. The kernel may have missed an odd letter.
  Words answers;
  Words expected;
  for (std::size_t i = 0; i < items; ++i) {
    while (state(i).load(std::memory_order_acquire) != answered && !is_over(done))
      std::this_thread::yield();
    if (state(i).load(std::memory_order_acquire) != answered) wait_for({done});
    const bool is_answered = i % 2 == 0 || state(i).load(std::memory_order_acquire) == answered;
    answers.push_back(letters.data<cl_uint>()[i]);
    expected.push_back(is_answered ? ~texts[i] : texts[i]);
  }
  wait_for({done});
  t.expect_equal(answers, expected, {"the letters"});
}

const Register letter_tests{
    {.name = "svm.atomics.letters",
     .rule = "Release and acquire make plain writes visible between the host and a kernel.",
     .batch = kernel_batch},
    atomic_sharings,
    letters};

}  // namespace
}  // namespace utest::svm
