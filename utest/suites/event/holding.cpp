#include "utest/suites/event/holding.hpp"

#include "utest/harness/evidence.hpp"

namespace utest::event {
namespace {

constexpr std::size_t parcel_size = 64;
constexpr std::uint8_t not_written = poison_patterns[0];
constexpr std::uint8_t not_read = poison_patterns[1];

/// Gives up after a few seconds.
void poll_until(Test& t, const std::function<bool()>& has_happened) {
  const auto limit = std::chrono::steady_clock::now() + t.deadline(std::chrono::seconds(3));
  while (!has_happened() && std::chrono::steady_clock::now() < limit)
    pause_briefly();
}

}  // namespace

const std::vector<QueueOrder>& queue_orders() {
  static const std::vector<QueueOrder> orders{
      {.name = "in_order"},
      {.name = "out_of_order",
       .properties = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
       .needs = {needs::out_of_order_queue()}},
  };
  return orders;
}

void for_each_order(Test& t, const std::function<void(const cl::CommandQueue&)>& body) {
  for (const QueueOrder& order : queue_orders()) {
    t.subcase("queue", order.name, [&] {
      require(t.capabilities(), order.needs);
      body(t.device().make_queue(order.properties));
    });
  }
}

Drain::~Drain() {
  for (cl_command_queue queue : queues_)
    clFlush(queue);
  for (cl_command_queue queue : queues_)
    drain(queue);
}

void Drain::tempt() const {
  for (cl_command_queue queue : queues_)
    check_call(clFlush(queue), "clFlush");
  pause_briefly();
}

void pause_briefly() {
  if (evidence::listener != nullptr) evidence::listener->paused();
  std::this_thread::sleep_for(std::chrono::microseconds(500));
}

LateOpener::LateOpener(Gate& gate, cl_int status)
    : thread_([this, &gate, status] {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        has_begun_ = true;
        try {
          gate.open(status);
        } catch (const cl::Error&) {
          // The blocked call then times out, which reports the failure.
        }
      }) {}

bool LateOpener::expect_blocked(Test& t, const std::string& call, Location where) const {
  return t.expect(has_begun_, call + " does not return before the user event is set", {}, where);
}

Parcel::Parcel(Test& t, Device& device)
    : sent_(t.random().integers<std::uint8_t>(parcel_size)),
      received_(parcel_size, not_read),
      buffer_(buffer_with(device, Bytes(parcel_size, not_written))) {}

cl::Event Parcel::write(const cl::CommandQueue& queue, const std::vector<cl::Event>& after) const {
  cl::Event event;
  queue.enqueueWriteBuffer(buffer_, CL_FALSE, 0, parcel_size, sent_.data(), &after, &event);
  return event;
}

cl::Event Parcel::read(const cl::CommandQueue& queue, const std::vector<cl::Event>& after) const {
  cl::Event event;
  queue.enqueueReadBuffer(buffer_, CL_FALSE, 0, parcel_size, received_.data(), &after, &event);
  return event;
}

void Parcel::expect_arrived(Test& t, Location where) const {
  received_.expect_equal(t, sent_, {"the bytes read after the write"}, where);
}

void Parcel::expect_not_read(Test& t, Location where) const {
  received_.expect_equal(t, Bytes(parcel_size, not_read), {"the target of a read that may not run"},
                         where);
}

std::vector<Parcel> make_parcels(Test& t, std::size_t count) {
  std::vector<Parcel> parcels;
  while (parcels.size() < count)
    parcels.emplace_back(t);
  return parcels;
}

cl::Buffer buffer_with(Device& device, Bytes content) {
  return {device.context(), CL_MEM_COPY_HOST_PTR, content.size(), content.data()};
}

cl::Event finished_user_event(const cl::Context& context) {
  cl::UserEvent event(context);
  event.setStatus(CL_COMPLETE);
  return event;
}

std::vector<cl_event> handles_of(const std::vector<cl::Event>& events) {
  std::vector<cl_event> handles;
  for (const cl::Event& event : events)
    handles.push_back(event());
  return handles;
}

cl_int status_of(const cl::Event& event) {
  cl_int status = status_not_written;
  event.getInfo(CL_EVENT_COMMAND_EXECUTION_STATUS, &status);
  return status;
}

cl_int poll_until_ended(Test& t, const cl::Event& event) {
  poll_until(t, [&] { return status_of(event) <= CL_COMPLETE; });
  if (evidence::listener != nullptr) evidence::listener->polled_until_ended(event());
  return status_of(event);
}

bool expect_callback_from(Test& t, const std::function<void(Device&)>& body, const CallbackLog& log,
                          Location where) {
  const CallbackLog deletion;
  {
    Device device = t.device().in_new_context();
    if (version_of(t) >= Version{3, 0}) {
      check_call(clSetContextDestructorCallback(device.context()(), CallbackLog::on_object,
                                                deletion.user_data()),
                 "clSetContextDestructorCallback");
    }
    body(device);
  }
  poll_until(t, [&] { return !log.entries().empty() || !deletion.entries().empty(); });
  pause_briefly();  // For a second call.
  return t.expect_equal(log.entries().size(), 1, {"the number of callbacks"}, where);
}

bool expect_held(Test& t, const cl::Event& event, const std::string& what, Location where) {
  return evidence::expect_between(
      t, {"status", Value::of(status_of(event))}, CL_SUBMITTED, CL_QUEUED,
      what + " is CL_QUEUED (3) or CL_SUBMITTED (2) while a prerequisite is held", where);
}

bool expect_complete(Test& t, const cl::Event& event, const std::string& what, Location where) {
  return evidence::expect_between(t, {"status", Value::of(status_of(event))}, CL_COMPLETE,
                                  CL_COMPLETE, what + " is CL_COMPLETE (0)", where);
}

}  // namespace utest::event
