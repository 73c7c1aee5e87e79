// Reference counts, and when destructor callbacks run.
#include <thread>

#include "utest/mistakes.hpp"
#include "utest/query.hpp"
#include "utest/suites/memory/random_commands.hpp"

namespace utest::buffers {
namespace {

void watch(cl_mem buffer, const CallbackLog& log, int label = 0) {
  check_call(clSetMemObjectDestructorCallback(buffer, CallbackLog::on_object<cl_mem>,
                                              log.user_data(label)),
             "clSetMemObjectDestructorCallback");
}

std::vector<int> labels_of(const CallbackLog& log) {
  std::vector<int> labels;
  for (const CallbackLog::Entry& entry : log.entries())
    labels.push_back(entry.label);
  return labels;
}

bool expect_alive(Test& t, const CallbackLog& log, std::string_view claim,
                  Location where = Location::here()) {
  std::this_thread::sleep_for(std::chrono::milliseconds(10));  // A faulty driver's chance.
  return t.expect(log.entries().empty(), claim, {}, where);
}

/// No command has used these buffers, so nothing gives a driver a reason to hold on to them.
void for_each_unused_buffer(Test& t, const std::function<void(cl::Buffer)>& body) {
  const auto create = [&] { return cl::Buffer(t.context(), CL_MEM_READ_WRITE, 100); };
  t.subcase("buffer", "plain", [&] { body(create()); });
  t.subcase("buffer", "sub_buffer", [&] {
    const cl::Buffer parent = create();
    body(make_sub_buffer(parent, 0, 50));
  });
}

void count_references(Test& t, const cl::Buffer& buffer) {
  const auto expect_count = [&](cl_uint expected, const char* subject) {
    const Query query = UTEST_QUERY(clGetMemObjectInfo, buffer(), CL_MEM_REFERENCE_COUNT);
    return t.expect_equal(query_value<cl_uint>(t, query), expected, {subject});
  };
  if (!expect_count(1, "the count of a new object")) return;
  constexpr cl_uint most = 300;  // More than a byte can count.
  for (cl_uint count = 2; count <= most; ++count) {
    check_call(clRetainMemObject(buffer()), "clRetainMemObject");
    if (!expect_count(count, "the count after a retain")) return;
  }
  for (cl_uint count = most - 1; count >= 1; --count) {
    check_call(clReleaseMemObject(buffer()), "clReleaseMemObject");
    if (!expect_count(count, "the count after a release")) return;
  }
}

const Register reference_count{
    {.name = "memory.retain_mem_object.counts",
     .rule = "A new object has one reference; a retain adds one, and a release takes one away."},
    [](Test& t) {
      for_each_unused_buffer(t, [&](const cl::Buffer& buffer) { count_references(t, buffer); });
    }};

void delete_at_last_release(Test& t, cl::Buffer buffer) {
  const CallbackLog log;
  cl_mem handle = std::exchange(buffer(), nullptr);
  watch(handle, log);
  for (int i = 0; i < 2; ++i) {
    check_call(clRetainMemObject(handle), "clRetainMemObject");
    check_call(clReleaseMemObject(handle), "clReleaseMemObject");
    if (!expect_alive(t, log, "an object lives while it has a reference")) return;
  }
  check_call(clReleaseMemObject(handle), "clReleaseMemObject");
  log.expect_count(t, 1);
}

const Register last_release{
    {.name = "memory.release_mem_object.deletes_at_last",
     .rule = "The release of the last reference deletes an object, and no earlier one does."},
    [](Test& t) {
      for_each_unused_buffer(
          t, [&](cl::Buffer buffer) { delete_at_last_release(t, std::move(buffer)); });
    }};

void call_in_reverse(Test& t, cl::Buffer buffer) {
  constexpr int count = 40;
  const CallbackLog log;
  const void* handle = buffer();
  std::vector<int> expected;
  for (int label = 0; label < count; ++label) {
    watch(buffer(), log, label);
    expected.insert(expected.begin(), label);
  }
  buffer = cl::Buffer();
  if (!log.expect_count(t, count)) return;
  t.expect_equal(labels_of(log), expected, {"the order of the callbacks"});
  for (const CallbackLog::Entry& entry : log.entries())
    t.expect(entry.object == handle, "a callback gets the object that is deleted");
}

const Register order{
    {.name = "memory.destructor.order",
     .rule = "Destructor callbacks run once each, the last registered first, and get the object "
             "and their own user_data."},
    [](Test& t) {
      for_each_unused_buffer(t, [&](cl::Buffer buffer) { call_in_reverse(t, std::move(buffer)); });
    }};

void call_without_user_data(Test& t) {
  static void* ticket = nullptr;
  const CallbackLog log;
  ticket = log.user_data();
  const auto log_user_data = [](cl_mem, void* user_data) { CallbackLog::add(ticket, user_data); };
  {
    const cl::Buffer buffer(t.context(), CL_MEM_READ_WRITE, 100);
    for (int i = 0; i < 2; ++i) {
      check_call(clSetMemObjectDestructorCallback(buffer(), log_user_data, nullptr),
                 "clSetMemObjectDestructorCallback");
    }
  }
  log.expect_count(t, 2);
  for (const CallbackLog::Entry& entry : log.entries())
    t.expect(entry.object == nullptr, "the callback's user_data is NULL");
}

const Register null_user_data{
    {.name = "memory.destructor.null_user_data",
     .rule = "user_data may be NULL, and each registration counts, even of the same callback."},
    call_without_user_data};

/// A user event must not hold the command during a release, so a long fill delays it instead. A
/// deletion that comes too early shows in the bytes, since a callback overwrites lent memory.
void release_behind_command(Test& t, const Use& use, const Kind& kind, const CallbackLog& log) {
  const auto delay_size = t.by_level<std::size_t>(1 << 12, 1 << 21, 1 << 24);
  const cl::Buffer delay(t.context(), CL_MEM_READ_WRITE, delay_size);
  // The queue goes too, in case the driver tidies up after commands only then.
  Scene scene(t, t.device(), t.device().make_queue(0), t.random().next());
  const View& view = scene.buffer(kind, 1001);
  const View& partner = scene.buffer(plain, 1001);
  watch(view.handle(), log);
  scene.queue().enqueueFillBuffer(delay, cl_uint{1}, 0, delay_size);
  scene.set_manner(queued);
  use.apply(scene, view, partner);
  scene.release(view);
  scene.expect_right();
}

void outlive_command(Test& t, const Use& use) {
  for (const Kind& kind : {plain, host_pointer, plain_sub_buffer}) {
    bool is_callback_lost = false;
    t.subcase("buffer", kind.name, [&] {
      const CallbackLog log;
      release_behind_command(t, use, kind, log);
      is_callback_lost = !log.expect_count(t, 1);
    });
    if (is_callback_lost) return;  // Each wait for one takes seconds.
  }
}

const RegisterUses after_commands{{.name = "memory.destructor.after_command",
                                   .rule = "A released object is deleted when the commands that "
                                           "use it have finished, and not before."},
                                  outlive_command};

void parent_waits_for_sub_buffers(Test& t) {
  const CallbackLog log;
  cl::Buffer parent(t.context(), CL_MEM_READ_WRITE, 100);
  std::vector<cl::Buffer> parts{make_sub_buffer(parent, 0, 10), make_sub_buffer(parent, 0, 20)};
  watch(parent(), log);
  parent = cl::Buffer();
  while (!parts.empty()) {
    if (!expect_alive(t, log, "a parent lives while it has a sub-buffer")) return;
    parts.pop_back();
  }
  log.expect_count(t, 1);
}

const Register parent_last{
    {.name = "memory.destructor.parent_waits",
     .rule = "A released buffer is deleted with the last of its sub-buffers."},
    parent_waits_for_sub_buffers};

void sub_buffer_goes_first(Test& t) {
  const CallbackLog log;
  cl::Buffer parent(t.context(), CL_MEM_READ_WRITE, 100);
  cl::Buffer part = make_sub_buffer(parent, 0, 10);
  watch(part(), log, 1);
  watch(parent(), log, 2);
  parent = cl::Buffer();
  part = cl::Buffer();
  if (!log.expect_count(t, 2)) return;
  t.expect_equal(labels_of(log), std::vector{1, 2},
                 {"the order of the callbacks, 1 for the sub-buffer and 2 for its parent"});
}

const Register sub_buffer_first{
    {.name = "memory.destructor.sub_buffer_before_parent",
     .rule = "A buffer is not deleted until its sub-buffers are, so their callbacks come first."},
    sub_buffer_goes_first};

void callbacks_are_not_inherited(Test& t) {
  const CallbackLog log;
  cl::Buffer parent(t.context(), CL_MEM_READ_WRITE, 100);
  watch(parent(), log);
  make_sub_buffer(parent, 0, 10);
  if (!expect_alive(t, log, "deleting a sub-buffer runs no callback of its parent")) return;
  parent = cl::Buffer();
  log.expect_count(t, 1);
}

const Register not_inherited{
    {.name = "memory.destructor.not_inherited",
     .rule = "A destructor callback belongs to the one object that it was registered with."},
    callbacks_are_not_inherited};

struct BufferCall : Call {
  using Call::Call;
  cl::Buffer buffer{t.context(), CL_MEM_READ_WRITE, 100};
};

struct Retain : BufferCall {
  using BufferCall::BufferCall;
  Answer make() override {
    const cl_int status = clRetainMemObject(buffer());
    if (status == CL_SUCCESS) clReleaseMemObject(buffer());
    return {status};
  }
};

struct Release : BufferCall {
  using BufferCall::BufferCall;
  Answer make() override { return {clReleaseMemObject(std::exchange(buffer(), nullptr))}; }
};

struct SetDestructor : BufferCall {
  using BufferCall::BufferCall;
  Answer make() override {
    const cl_int status = clSetMemObjectDestructorCallback(buffer(), callback, nullptr);
    // Deleting the buffer would call the null pointer that a faulty driver accepted.
    if (status == CL_SUCCESS && callback == nullptr) buffer() = nullptr;
    return {status};
  }
  void(CL_CALLBACK* callback)(cl_mem, void*) = [](cl_mem, void*) {};
};

template <class SomeCall>
Mistake<SomeCall> null_buffer() {
  return {.name = "null_buffer",
          .allowed = {CL_INVALID_MEM_OBJECT},
          .rule = "The call needs a valid memory object.",
          .make = [](SomeCall& c) { c.buffer = cl::Buffer(); }};
}

const RegisterMistakes<Retain> retain_mistakes{
    {.name = "memory.retain_mem_object", .function = "clRetainMemObject"}, {null_buffer<Retain>()}};

const RegisterMistakes<Release> release_mistakes{
    {.name = "memory.release_mem_object", .function = "clReleaseMemObject"},
    {null_buffer<Release>()}};

const RegisterMistakes<SetDestructor> destructor_mistakes{
    {.name = "memory.set_mem_object_destructor_callback",
     .function = "clSetMemObjectDestructorCallback"},
    {null_buffer<SetDestructor>(),
     {.name = "null_callback",
      .allowed = {CL_INVALID_VALUE},
      .rule = "A destructor callback cannot be NULL.",
      .make = [](SetDestructor& c) { c.callback = nullptr; }}}};

}  // namespace
}  // namespace utest::buffers
