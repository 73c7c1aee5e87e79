// What the tests of events share: kinds of queue, held commands, and checks of their status.
//
// While a command waits for an unset user event, releasing anything but an event is undefined.
// So a test makes its objects first, then a Drain, then its Gates, and copies no wrapper meanwhile.
#pragma once

#include <atomic>
#include <string>
#include <thread>
#include <vector>

#include "utest/features.hpp"
#include "utest/host_bytes.hpp"
#include "utest/waiting.hpp"

namespace utest::event {

struct QueueOrder {
  std::string name;
  cl_command_queue_properties properties = 0;
  std::vector<Requirement> needs{};
};

const std::vector<QueueOrder>& queue_orders();

/// Runs `body` in a subcase for each order that the device has, with a new queue.
void for_each_order(Test& t, const std::function<void(const cl::CommandQueue&)>& body);

/// Finishes queues when it goes, so that no command outlives the memory that it uses.
class Drain {
 public:
  explicit Drain(std::vector<cl_command_queue> queues) : queues_(std::move(queues)) {}
  Drain(const Drain&) = delete;
  Drain& operator=(const Drain&) = delete;
  ~Drain();

  /// Flushes the queues, and gives a command that ignores a prerequisite the time to start.
  void tempt() const;

 private:
  std::vector<cl_command_queue> queues_;
};

/// A faulty driver gets time to misbehave. A right one passes without it.
void pause_briefly();

/// Sets a gate's status from another thread, while this one is in a call that must block.
class LateOpener {
 public:
  explicit LateOpener(Gate& gate, cl_int status = CL_COMPLETE);

  /// Fails if the gate is still closed, now that `call` has returned.
  bool expect_blocked(Test& t, const std::string& call, Location where = Location::here()) const;

 private:
  std::atomic<bool> has_begun_ = false;
  std::jthread thread_;
};

/// A buffer that random bytes pass through, so that a read which runs before the write shows.
class Parcel {
 public:
  explicit Parcel(Test& t) : Parcel(t, t.device()) {}
  Parcel(Test& t, Device& device);

  /// Neither blocks.
  cl::Event write(const cl::CommandQueue& queue, const std::vector<cl::Event>& after = {}) const;
  cl::Event read(const cl::CommandQueue& queue, const std::vector<cl::Event>& after = {}) const;

  void expect_arrived(Test& t, Location where = Location::here()) const;
  void expect_not_read(Test& t, Location where = Location::here()) const;
  [[nodiscard]] Bytes received() const { return received_.copy(); }
  [[nodiscard]] const Bytes& sent() const { return sent_; }

 private:
  Bytes sent_;
  HostBytes received_;
  cl::Buffer buffer_;
};

std::vector<Parcel> make_parcels(Test& t, std::size_t count);

/// A buffer that starts with `content`.
cl::Buffer buffer_with(Device& device, Bytes content);
cl::Event finished_user_event(const cl::Context& context);
std::vector<cl_event> handles_of(const std::vector<cl::Event>& events);

cl_int status_of(const cl::Event& event);
/// Asks until the event has ended, for a few seconds at most, and returns the last answer.
cl_int poll_until_ended(Test& t, const cl::Event& event);

/// Runs `body` in a context of its own, releases that, and expects one callback in `log`. It is due
/// before its event is deleted, so the wait for a lost one ends when the context has gone.
bool expect_callback_from(Test& t, const std::function<void(Device&)>& body, const CallbackLog& log,
                          Location where = Location::here());

/// The command that `what` names has not started.
bool expect_held(Test& t, const cl::Event& event, const std::string& what,
                 Location where = Location::here());
bool expect_complete(Test& t, const cl::Event& event, const std::string& what,
                     Location where = Location::here());

}  // namespace utest::event
