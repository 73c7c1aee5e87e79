// Multiple Host Threads: calls on shared objects from several threads at once.
#include <algorithm>
#include <atomic>
#include <deque>
#include <numeric>

#include "utest/suites/api/launch/support.hpp"
#include "utest/waiting.hpp"

namespace utest::launching {
namespace {

constexpr const char* batch = "api.threads";
constexpr const char* kernel_file = "api/launch/host_threads.cl";

cl_uint round_count(Test& t) {
  return t.by_level(5, 250, 5000);
}

std::vector<cl::CommandQueue> queues_for_threads(Test& t, const std::string& sharing) {
  std::vector<cl::CommandQueue> queues(thread_count, t.queue());
  if (sharing == "own_queues")
    std::ranges::generate(queues, [&] { return t.device().make_queue(0); });
  return queues;
}

const std::vector<std::string> queue_sharings{"shared_queue", "own_queues"};

void pipelines(Test& t, const std::string& sharing) {
  constexpr std::size_t items = 16;
  constexpr std::size_t bytes = items * sizeof(cl_uint);
  const cl::Program program = t.device().build(load_source(kernel_file));
  const cl::Context& context = t.context();
  const std::vector<cl::CommandQueue> queues = queues_for_threads(t, sharing);
  const cl_uint rounds = round_count(t);
  const Words inputs = t.random().integers<cl_uint>(thread_count * rounds * items);
  Words outputs(inputs.size());

  on_threads([&](cl_uint thread) {
    const cl::CommandQueue& queue = queues[thread];
    const Gate finisher(context, queue);  // Ends the transfers, even after an error.
    const cl::Kernel kernel(program, "advance");
    const cl::Buffer state(context, CL_MEM_READ_WRITE, bytes);
    const cl::Buffer copy(context, CL_MEM_READ_WRITE, bytes);
    for (cl_uint step = thread * rounds; step < (thread + 1) * rounds; ++step) {
      queue.enqueueWriteBuffer(state, CL_FALSE, 0, bytes, &inputs[step * items]);
      set_arguments(kernel, {state, step});
      queue.enqueueNDRangeKernel(kernel, cl::NullRange, {items}, {1});
      queue.enqueueCopyBuffer(state, copy, 0, 0, bytes);
      queue.enqueueReadBuffer(copy, step % 7 == 0, 0, bytes, &outputs[step * items]);
      if (step % 5 == 0) queue.flush();
      if (step % 31 == 0) queue.finish();
    }
  });

  Words expected;
  for (std::size_t i = 0; i < inputs.size(); ++i)
    expected.push_back(3 * inputs[i] + i / items);
  t.expect_equal(outputs, expected, {"the results of all threads and rounds"});
}

const Register pipeline_tests{
    {.name = "api.threads.commands",
     .rule = "Threads may enqueue at once, and each one's commands keep their order and arguments.",
     .batch = batch},
    queue_sharings,
    pipelines};

void one_kernel(Test& t) {
  const cl::Kernel kernel = t.kernel(kernel_file, "count");
  const cl::CommandQueue& queue = t.queue();
  Buffer<cl_uint> counter = t.in_out(Words{0});
  set_arguments(kernel, {counter});
  const cl_uint rounds = round_count(t);
  on_threads([&](cl_uint thread) {
    for (cl_uint round = 0; round < rounds; ++round)
      queue.enqueueNDRangeKernel(kernel, cl::NullRange, {1 + thread}, {1});
  });
  const cl_uint items_a_round = thread_count * (thread_count + 1) / 2;
  t.expect_equal(counter.read().at(0), rounds * items_a_round, {"the work-items that ran"});
}

const Register one_kernel_test{
    {.name = "api.threads.one_kernel",
     .rule = "Threads may enqueue one kernel object at once, each with a range of its own.",
     .batch = batch},
    one_kernel};

void one_buffer(Test& t) {
  const cl::CommandQueue& queue = t.queue();
  const cl_uint rounds = round_count(t);
  const Words values = t.random().integers<cl_uint>(thread_count * rounds);
  Buffer<cl_uint> shared = t.in_out(Words(values.size()));
  on_threads([&](cl_uint thread) {
    for (std::size_t i = thread; i < values.size(); i += thread_count) {
      constexpr std::size_t size = sizeof(cl_uint);
      if (i % 3 == 0) {
        queue.enqueueFillBuffer(shared.handle(), values[i], i * size, size);
      } else {
        queue.enqueueWriteBuffer(shared.handle(), CL_TRUE, i * size, size, &values[i]);
      }
    }
  });
  t.expect_equal(shared.read(), values, {"the words that the threads wrote in turn"});
  shared.after_launch();

  Words mapped_values(values.size());
  on_threads([&](cl_uint thread) {
    for (std::size_t i = thread; i < values.size(); i += thread_count) {
      void* word = queue.enqueueMapBuffer(shared.handle(), CL_TRUE, CL_MAP_READ,
                                          i * sizeof(cl_uint), sizeof(cl_uint));
      mapped_values[i] = *static_cast<const cl_uint*>(word);
      queue.enqueueUnmapMemObject(shared.handle(), word);
    }
  });
  t.expect_equal(mapped_values, values, {"the words that the threads mapped"});
}

const Register one_buffer_test{
    {.name = "api.threads.one_buffer",
     .rule = "Threads may write and map different words of one buffer through one queue.",
     .batch = batch},
    one_buffer};

void relay(Test& t) {
  const std::vector<cl::CommandQueue> queues = queues_for_threads(t, "own_queues");
  Buffer<cl_uint> state = t.in_out(Words{1});
  const cl_uint steps = thread_count * t.by_level(2, 50, 1000);
  // No thread may release its kernel while a baton still holds another's command.
  std::vector<cl::Kernel> kernels(thread_count);
  std::ranges::generate(kernels, [&] { return t.kernel(kernel_file, "advance"); });
  // Step n waits for baton n, and its thread then hands on the next.
  std::deque<Gate> batons;
  for (cl_uint step = 0; step <= steps; ++step)
    batons.emplace_back(t.context());
  batons.front().open();

  on_threads([&](cl_uint thread) {
    const cl::Kernel& kernel = kernels[thread];
    cl_uint step = thread;
    try {
      for (; step < steps; step += thread_count) {
        set_arguments(kernel, {state.handle(), step});
        const std::vector<cl::Event> baton{batons[step].event()};
        cl::Event done;
        queues[thread].enqueueNDRangeKernel(kernel, cl::NullRange, {1}, {1}, &baton, &done);
        wait_for({done});
        batons[step + 1].open();
      }
    } catch (...) {
      for (; step < steps; step += thread_count)  // The others must not wait for ever.
        clSetUserEventStatus(batons[step + 1].event()(), CL_COMPLETE);
      throw;
    }
  });

  cl_uint expected = 1;
  for (cl_uint step = 0; step < steps; ++step)
    expected = 3 * expected + step;
  t.expect_equal(state.read().at(0), expected, {"the state after all steps"});
}

const Register relay_test{
    {.name = "api.threads.relay",
     .rule = "Events order the commands of threads that share a buffer across their queues.",
     .batch = batch},
    relay};

void one_event(Test& t) {
  const cl_uint rounds = round_count(t) / 5;
  const CallbackLog callbacks;
  std::vector<cl_int> statuses(rounds * thread_count, CL_QUEUED);
  for (cl_uint round = 0; round < rounds; ++round) {
    Gate gate(t);
    const std::vector<cl::Event> held{gate.event()};
    cl::Event marker;
    t.queue().enqueueMarkerWithWaitList(&held, &marker);
    // One thread lets the event complete while the others register callbacks and start to wait.
    on_threads([&](cl_uint thread) {
      if (thread == round % thread_count) gate.open();
      marker.setCallback(CL_COMPLETE, CallbackLog::on_event, callbacks.user_data());
      marker.wait();
      statuses[round * thread_count + thread] = marker.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
    });
  }
  t.expect_equal(statuses, std::vector<cl_int>(statuses.size(), CL_COMPLETE),
                 {"the status after each wait"});
  callbacks.expect_count(t, statuses.size());
}

const Register one_event_test{
    {.name = "api.threads.one_event",
     .rule = "Every thread that waits for an event wakes, and every callback on it runs once.",
     .batch = batch},
    one_event};

/// Copies of a wrapper retain and release its object, which nothing else refers to.
template <cl_uint count_name, class Wrapper>
void expect_balanced(Test& t, const Wrapper& object) {
  constexpr cl_uint kept = 100;
  const cl_uint rounds = 4 * round_count(t);
  const cl_uint before = object.template getInfo<count_name>();
  std::vector<std::vector<Wrapper>> copies(thread_count);
  on_threads([&](cl_uint thread) {
    for (cl_uint round = 0; round < rounds; ++round) {
      copies[thread].clear();
      copies[thread].resize(round + 1 < rounds ? 8 : kept, object);
    }
  });
  t.expect_equal(object.template getInfo<count_name>(), before + thread_count * kept,
                 {"the reference count while the threads hold references"});
  on_threads([&](cl_uint thread) { copies[thread].clear(); });
  t.expect_equal(object.template getInfo<count_name>(), before, {"the final reference count"});
}

struct SharedObject {
  std::string name;
  TestBody check;
  std::vector<Requirement> needs{};
};

const std::vector<SharedObject> shared_objects{
    {"context",
     [](Test& t) {
       expect_balanced<CL_CONTEXT_REFERENCE_COUNT>(t, t.device().in_new_context().context());
     }},
    {"queue",
     [](Test& t) { expect_balanced<CL_QUEUE_REFERENCE_COUNT>(t, t.device().make_queue(0)); }},
    {"buffer",
     [](Test& t) {
       expect_balanced<CL_MEM_REFERENCE_COUNT>(t, cl::Buffer(t.context(), CL_MEM_READ_WRITE, 4));
     }},
    {"sampler",
     [](Test& t) {
       expect_balanced<CL_SAMPLER_REFERENCE_COUNT>(t, make_sampler(t.context(), CL_ADDRESS_NONE));
     },
     {needs::images()}},
    {"program",
     [](Test& t) {
       expect_balanced<CL_PROGRAM_REFERENCE_COUNT>(t, cl::Program(t.context(), "// Never built"));
     }},
    {"kernel",
     [](Test& t) {
       expect_balanced<CL_KERNEL_REFERENCE_COUNT>(t, t.kernel(kernel_file, "count"));
     }},
    {"event",
     [](Test& t) { expect_balanced<CL_EVENT_REFERENCE_COUNT>(t, Gate(t.context()).event()); }},
};

const Register retain_tests{{.name = "api.threads.retain_and_release",
                             .rule = "No retain or release is lost when threads share an object.",
                             .batch = batch},
                            shared_objects,
                            [](Test& t, const SharedObject& row) { row.check(t); }};

void last_release(Test& t) {
  const CallbackLog deletions;
  std::vector<cl_int> expected(round_count(t));
  std::iota(expected.begin(), expected.end(), 0);
  std::vector<std::vector<cl::Buffer>> references(thread_count);
  for (const cl_int label : expected) {
    const cl::Buffer buffer(t.context(), CL_MEM_READ_WRITE, 64);
    check_call(clSetMemObjectDestructorCallback(buffer(), CallbackLog::on_object<cl_mem>,
                                                deletions.user_data(label)),
               "clSetMemObjectDestructorCallback");
    for (std::vector<cl::Buffer>& held : references)
      held.push_back(buffer);
  }
  on_threads([&](cl_uint thread) { references[thread].clear(); });

  if (!deletions.expect_count(t, expected.size())) return;
  std::vector<cl_int> deleted;
  for (const CallbackLog::Entry& entry : deletions.entries())
    deleted.push_back(entry.label);
  std::ranges::sort(deleted);
  t.expect_equal(deleted, expected, {"the deleted buffers"});
}

const Register last_release_test{
    {.name = "api.threads.last_release",
     .rule = "A buffer whose last references go on several threads is deleted exactly once.",
     .batch = batch},
    last_release};

void queries(Test& t) {
  const cl::Device device(t.device().id(), true);
  const cl::Program program = t.device().build(load_source(kernel_file));
  const cl::Kernel kernel(program, "advance");
  const std::vector<std::function<std::string()>> questions{
      [&] { return device.getInfo<CL_DEVICE_NAME>(); },
      [&] { return device.getInfo<CL_DEVICE_EXTENSIONS>(); },
      [&] { return program.getInfo<CL_PROGRAM_KERNEL_NAMES>(); },
      [&] { return program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device); },
      [&] { return kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(); },
  };
  std::vector<std::string> answers;
  for (const auto& ask : questions)
    answers.push_back(ask());

  const cl_uint rounds = round_count(t);
  std::vector<std::atomic<cl_uint>> differences(questions.size());
  on_threads([&](cl_uint thread) {
    for (cl_uint round = 0; round < rounds; ++round) {
      const std::size_t which = (round + thread) % questions.size();
      if (questions[which]() != answers[which]) ++differences[which];
    }
  });
  t.expect_equal(Words(differences.begin(), differences.end()), Words(questions.size()),
                 {"how often each query gave another answer"});
}

const Register queries_test{{.name = "api.threads.queries",
                             .rule = "Queries from several threads give the answers of one.",
                             .batch = batch},
                            queries};

}  // namespace
}  // namespace utest::launching
