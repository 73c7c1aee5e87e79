// When a context is deleted, and the callbacks that say so.
#include <any>
#include <thread>

#include "utest/features.hpp"
#include "utest/suites/api/platform/partition.hpp"
#include "utest/waiting.hpp"

namespace utest::platform {
namespace {

void watch(const cl::Context& context, const CallbackLog& log, int label = 0) {
  check_call(clSetContextDestructorCallback(context(), CallbackLog::on_object<cl_context>,
                                            log.user_data(label)),
             "clSetContextDestructorCallback");
}

/// Returns whether the context is still there.
bool expect_silence(Test& t, const CallbackLog& log, std::string_view claim) {
  std::this_thread::sleep_for(std::chrono::milliseconds(5));  // A faulty driver's chance.
  return t.expect(log.entries().empty(), claim);
}

void callback_order(Test& t) {
  for (const int count : {1, 2, 9}) {
    t.subcase("callbacks", count, [&] {
      const CallbackLog log;
      const CallbackLog bystander_log;
      cl::Context context = new_context(t);
      const cl::Context bystander = new_context(t);
      watch(bystander, bystander_log);
      std::vector<int> expected;
      for (int label = 0; label < count; ++label) {
        watch(context, log, label);
        expected.insert(expected.begin(), label);
      }
      const void* handle = context();
      context = cl::Context();
      if (!log.expect_count(t, count)) return;

      std::vector<int> labels;
      for (const CallbackLog::Entry& entry : log.entries()) {
        t.expect(entry.object == handle, "the callback gets the context that is deleted");
        labels.push_back(entry.label);
      }
      expect_list(t, labels, expected, "the order of the callbacks");
      expect_silence(t, bystander_log, "another context's callback is not called");
    });
  }
}

const Register order_test{
    {.name = "api.context.destructor.order",
     .rule = "When a context is deleted, each destructor callback is called once, newest first.",
     .needs = {needs::opencl(3, 0)}},
    callback_order};

void same_callback_twice(Test& t) {
  const CallbackLog log;
  cl::Context context = new_context(t);
  void* user_data = log.user_data();
  for (int i = 0; i < 2; ++i) {
    check_call(
        clSetContextDestructorCallback(context(), CallbackLog::on_object<cl_context>, user_data),
        "clSetContextDestructorCallback");
  }
  context = cl::Context();
  log.expect_count(t, 2);
}

const Register same_callback_test{
    {.name = "api.context.destructor.same_callback_twice",
     .rule = "Each registration counts, even of the same function with the same user data.",
     .needs = {needs::opencl(3, 0)}},
    same_callback_twice};

/// Something that keeps a context alive.
struct Holder {
  const char* name;
  std::any (*make)(Test&, const cl::Context&);
  std::vector<Requirement> needs{};
};

std::any used_queue(Test& t, const cl::Context& context) {
  const cl::CommandQueue queue = new_queue(context, t.device().id());
  expect_working_queue(t, context, queue);
  queue.finish();
  return queue;
}

std::any sub_buffer(Test&, const cl::Context& context) {
  const cl_buffer_region region{.origin = 0, .size = 16};
  return cl::Buffer(context, CL_MEM_READ_WRITE, 64)
      .createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

std::any image(Test&, const cl::Context& context) {
  return cl::Image2D(context, CL_MEM_READ_ONLY, {CL_RGBA, CL_UNORM_INT8}, 4, 4);
}

std::any sampler(Test&, const cl::Context& context) {
  return new_sampler(context);
}

std::any pipe(Test& t, const cl::Context& context) {
  need(t, features::pipes);
  return cl::Pipe(context, 4, 4);
}

std::any user_event(Test&, const cl::Context& context) {
  cl::UserEvent event(context);
  event.setStatus(CL_COMPLETE);
  return event;
}

const std::vector<Holder> holders{
    {"reference", [](Test&, const cl::Context& context) -> std::any { return context; }},
    {"queue",
     [](Test& t, const cl::Context& context) -> std::any {
       return new_queue(context, t.device().id());
     }},
    {"used_queue", used_queue},
    {"buffer",
     [](Test&, const cl::Context& context) -> std::any {
       return cl::Buffer(context, CL_MEM_READ_WRITE, 64);
     }},
    {"sub_buffer", sub_buffer},
    {"image", image, {needs::images()}},
    {"sampler", sampler, {needs::images()}},
    {"pipe", pipe},
    {"user_event", user_event},
    {"program",
     [](Test&, const cl::Context& context) -> std::any {
       return cl::Program(context, load_source("api/platform/platform_basics.cl").text);
     },
     {needs::compiler()}},
    {"kernel",
     [](Test& t, const cl::Context& context) -> std::any {
       return triple_and_add_kernel(t, context);
     }},
};

void held_by(Test& t, const Holder& holder) {
  const CallbackLog log;
  cl::Context context = new_context(t);
  watch(context, log);
  auto object = std::make_unique<std::any>(holder.make(t, context));
  context = cl::Context();
  if (!expect_silence(t, log, "the context stays while the object does")) {
    static_cast<void>(object.release());  // Releasing it would touch the deleted context.
    t.retire_worker();
    return;
  }
  object.reset();
  log.expect_count(t, 1);
}

const Register held_by_tests{
    {.name = "api.context.destructor.held_by",
     .rule = "A context is deleted when it and every object attached to it have been released, and "
             "no sooner.",
     .needs = {needs::opencl(3, 0)}},
    holders,
    held_by};

void outlived_by_objects(Test& t) {
  cl::Context context = new_context(t);
  const cl::CommandQueue queue = new_queue(context, t.device().id());
  std::vector<cl_uint> values = t.random().integers<cl_uint>(launch_size);
  const std::size_t size = values.size() * sizeof(cl_uint);
  const cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, size, values.data());
  const cl::Kernel kernel = triple_and_add_kernel(t, context);
  context = cl::Context();
  context = new_context(t);  // It would take over the memory of one that was deleted too early.

  const cl_uint addend = 5;
  launch(t.device(), queue, kernel, {launch_size}, {buffer, addend});
  std::vector<cl_uint> results(values.size());
  queue.enqueueReadBuffer(buffer, CL_TRUE, 0, size, results.data());
  triple_and_add(values, addend);
  t.expect_equal(results, values, {"the kernel's results"});
}

const Register outlived_test{
    {.name = "api.context.outlived_by_objects",
     .rule = "Queues, buffers and kernels go on working after their context has been released."},
    outlived_by_objects};

struct SetDestructorCallback : Call {
  using Call::Call;
  Answer make() override {
    return {clSetContextDestructorCallback(context, notify, log.user_data())};
  }

  CallbackLog log;
  cl::Context owner = new_context(t);
  cl_context context = owner();
  void(CL_CALLBACK* notify)(cl_context, void*) = CallbackLog::on_object<cl_context>;
};

const RegisterMistakes<SetDestructorCallback> mistakes{
    {.name = "api.set_context_destructor_callback",
     .function = "clSetContextDestructorCallback",
     .needs = {needs::opencl(3, 0)}},
    {{.name = "null_context",
      .allowed = {CL_INVALID_CONTEXT},
      .rule = "The context must be valid.",
      .make = [](SetDestructorCallback& c) { c.context = nullptr; }},
     {.name = "null_callback",
      .allowed = {CL_INVALID_VALUE},
      .rule = "The callback cannot be NULL.",
      .make = [](SetDestructorCallback& c) { c.notify = nullptr; }}}};

}  // namespace
}  // namespace utest::platform
