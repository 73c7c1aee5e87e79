// Holding commands back and waiting for callbacks, so that no verdict depends on timing.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "utest/test.hpp"

namespace utest {

/// For destructors: waits until no command of the queue can touch the host's memory any more.
void drain(cl_command_queue queue);

/// A user event that opens at the latest when it goes, since an unset one hangs clFinish.
/// While it holds a command, releasing any object but an event is undefined, so declare it last.
class Gate {
 public:
  /// If given, `queue` is finished when the gate goes.
  explicit Gate(const cl::Context& context, cl::CommandQueue queue = {});
  explicit Gate(Test& t) : Gate(t.context(), t.queue()) {}
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate();

  [[nodiscard]] const cl::UserEvent& event() const { return event_; }
  /// For a wait list of one.
  [[nodiscard]] const cl_event* list() const { return &event_(); }
  /// A negative status fails the commands that wait, and may spoil their context.
  void open(cl_int status = CL_COMPLETE);

 private:
  cl::UserEvent event_;
  cl::CommandQueue queue_;
  bool is_open_ = false;
};

/// What callbacks received, in their order. It outlives the test, since a callback may be late.
class CallbackLog {
 public:
  struct Entry {
    const void* object = nullptr;  ///< The event, program, memory object or context.
    cl_int status = 0;
    int label = 0;  ///< Of the `user_data` that it got.
  };

  CallbackLog();

  /// For the registering call. `label` tells callbacks apart. `also` runs inside the callback,
  /// before it is logged; it must not throw, and must own what it uses.
  [[nodiscard]] void* user_data(int label = 0, std::function<void()> also = {}) const;
  /// A callback passes on what it got.
  static void add(void* user_data, const void* object, cl_int status = 0);
  /// A callback of the usual form, as for programs, memory objects and contexts.
  template <class Handle>
  static void CL_CALLBACK on_object(Handle object, void* user_data) {
    add(user_data, object);
  }
  static void CL_CALLBACK on_event(cl_event event, cl_int status, void* user_data) {
    add(user_data, event, status);
  }

  [[nodiscard]] std::vector<Entry> entries() const;
  /// Waits a few seconds at most for `count` entries, and expects exactly that many.
  bool expect_count(Test& t, std::size_t count, Location where = Location::here()) const;

 private:
  struct Shared;
  struct Ticket;
  std::shared_ptr<Shared> shared_;
};

}  // namespace utest
