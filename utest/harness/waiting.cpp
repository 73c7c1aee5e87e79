#include "utest/waiting.hpp"

#include <condition_variable>
#include <list>
#include <mutex>

#include "utest/harness/evidence.hpp"

namespace utest {

void drain(cl_command_queue queue) {
  // A faulty clFinish may wait only if something is yet to be flushed.
  cl::Event marker;
  if (clEnqueueMarker(queue, &marker()) != CL_SUCCESS) marker() = nullptr;
  clFinish(queue);
}

Gate::Gate(const cl::Context& context, cl::CommandQueue queue)
    : event_(context), queue_(std::move(queue)) {}

Gate::~Gate() {
  if (!is_open_) clSetUserEventStatus(event_(), CL_COMPLETE);
  if (queue_() != nullptr) drain(queue_());
}

void Gate::open(cl_int status) {
  check_call(clSetUserEventStatus(event_(), status), "clSetUserEventStatus");
  is_open_ = true;
}

struct CallbackLog::Shared {
  std::mutex mutex;
  std::condition_variable grown;
  std::vector<Entry> entries;
  std::vector<void*> tickets;
};

struct CallbackLog::Ticket {
  std::shared_ptr<Shared> log;
  int label;
  std::function<void()> also;
};

CallbackLog::CallbackLog() : shared_(std::make_shared<Shared>()) {}

void* CallbackLog::user_data(int label, std::function<void()> also) const {
  // Never freed: a faulty driver may call twice, or while the process ends.
  static auto* const tickets = new std::list<Ticket>;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex, shared_->mutex);
  return shared_->tickets.emplace_back(
      &tickets->emplace_back(Ticket{shared_, label, std::move(also)}));
}

void CallbackLog::add(void* user_data, const void* object, cl_int status) {
  const Ticket& ticket = *static_cast<const Ticket*>(user_data);
  if (ticket.also) ticket.also();
  const std::scoped_lock lock(ticket.log->mutex);
  ticket.log->entries.push_back({object, status, ticket.label});
  ticket.log->grown.notify_all();
}

std::vector<CallbackLog::Entry> CallbackLog::entries() const {
  const std::scoped_lock lock(shared_->mutex);
  const std::vector<Entry>& entries = shared_->entries;
  if (evidence::listener != nullptr) {
    evidence::listener->callbacks_seen(shared_->tickets, entries.size(),
                                       entries.empty() ? 0 : entries.back().status);
  }
  return entries;
}

bool CallbackLog::expect_count(Test& t, std::size_t count, Location where) const {
  {
    std::unique_lock lock(shared_->mutex);
    shared_->grown.wait_for(lock, t.deadline(std::chrono::seconds(3)),
                            [&] { return shared_->entries.size() >= count; });
  }
  return t.expect_equal(entries().size(), count, {"the number of callbacks"}, where);
}

}  // namespace utest
