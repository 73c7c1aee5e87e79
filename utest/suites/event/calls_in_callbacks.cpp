// An event callback may call whatever does not block. A driver that holds a lock meanwhile hangs.
#include <memory>
#include <utility>

#include "utest/suites/event/holding.hpp"

namespace utest::event {
namespace {

/// A parcel has been written when `trigger` completes. Its callback sees to it that the parcel is
/// read, and that `log` hears of that.
struct Scene {
  explicit Scene(Test& t)
      : queue(t.device().make_queue(0)), parcel(t), drain({queue()}), relay(t.context()) {}

  void log_completion(const cl::Event& event) const {
    check_call(clSetEventCallback(event(), CL_COMPLETE, CallbackLog::on_event, log.user_data()),
               "clSetEventCallback");
  }
  void read_after(const std::vector<cl::Event>& events) const {
    log_completion(parcel.read(queue, events));
    queue.flush();
  }

  cl::CommandQueue queue;
  Parcel parcel;
  Drain drain;
  Gate relay;
  CallbackLog log;
  cl::Event trigger;
  cl_int error = CL_SUCCESS;
};

struct Action {
  std::string name;
  void (*before)(Scene&) = [](Scene&) {};
  void (*in_callback)(Scene&);
  std::size_t further_callbacks = 0;
};

void read_after_trigger(Scene& scene) {
  scene.read_after({scene.trigger});
}

const Action actions[] = {
    {.name = "enqueue", .in_callback = [](Scene& scene) { scene.read_after({}); }},
    {.name = "enqueue_after_own_event", .in_callback = read_after_trigger},
    {.name = "set_user_event",
     .before = [](Scene& scene) { scene.read_after({scene.relay.event()}); },
     .in_callback = [](Scene& scene) { scene.relay.open(); }},
    {.name = "query_own_event",
     .before = read_after_trigger,
     .in_callback = [](Scene& scene) { check_call(status_of(scene.trigger), "clGetEventInfo"); }},
    {.name = "add_callback_to_own_event",
     .before = read_after_trigger,
     .in_callback = [](Scene& scene) { scene.log_completion(scene.trigger); },
     .further_callbacks = 1},
    {.name = "release_own_event",
     .before = read_after_trigger,
     .in_callback =
         [](Scene& scene) {
           check_call(clReleaseEvent(std::exchange(scene.trigger(), nullptr)), "clReleaseEvent");
         }},
};

void act(Test& t, const Action& action, bool is_command) {
  const auto scene = std::make_shared<Scene>(t);
  Gate gate(t.context());
  if (is_command) {
    scene->trigger = scene->parcel.write(scene->queue, {gate.event()});
  } else {
    scene->parcel.write(scene->queue).wait();
    scene->trigger = gate.event();
  }
  // A callback that comes after the test has given up finds no scene.
  const auto callback = [watched = std::weak_ptr(scene), in_callback = action.in_callback] {
    const std::shared_ptr<Scene> alive = watched.lock();
    try {
      if (alive) in_callback(*alive);
    } catch (const cl::Error& error) {
      alive->error = error.err();
    }
  };
  check_call(clSetEventCallback(scene->trigger(), CL_COMPLETE, CallbackLog::on_event,
                                scene->log.user_data(0, callback)),
             "clSetEventCallback");
  action.before(*scene);
  scene->queue.flush();
  gate.open();

  const bool were_called = scene->log.expect_count(t, 2 + action.further_callbacks);
  t.expect_status(scene->error, {CL_SUCCESS}, "what the callback was told");
  if (were_called) scene->parcel.expect_arrived(t);
}

void acts(Test& t, const Action& action) {
  t.subcase("trigger", "command", [&] { act(t, action, true); });
  t.subcase("trigger", "user_event", [&] { act(t, action, false); });
}

const Register test{{.name = "event.in_callback",
                     .rule = "A CL_COMPLETE callback finds its event complete, and may make any "
                             "call that does not block."},
                    actions,
                    acts};

}  // namespace
}  // namespace utest::event
