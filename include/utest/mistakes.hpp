// Error tests: each makes a valid call, then the same call with exactly one thing wrong.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "utest/test.hpp"

namespace utest {

struct Answer {
  cl_int status = status_not_written;
  bool has_result = false;  ///< The call gave a handle, a pointer or an event.
};

/// Takes over what a creating call returned, and says how the call went.
template <class Wrapper>
Answer answer_of(typename Wrapper::cl_type handle, cl_int status) {
  const Wrapper owner(status == CL_SUCCESS ? handle : nullptr);
  return {.status = status, .has_result = handle != nullptr};
}

/// Takes over what a creating call returned. Throws unless it made an object.
template <class Wrapper>
Wrapper created(typename Wrapper::cl_type handle, cl_int status, const char* call) {
  check_call(status, call);
  if (handle == nullptr) throw Failure({.subject = std::string(call) + " returns an object"});
  return Wrapper(handle);
}

/// No version or extension gives this number to a query, a property or a mode.
inline constexpr cl_uint unassigned_name = 0x7FFF'0001;
/// Nor is this a device type, a queue property or a memory flag.
inline constexpr cl_bitfield unassigned_bit = cl_bitfield{1} << 50;

/// One entry point. A subclass's constructor makes valid arguments, as members for a mistake to
/// change, and its destructor releases them.
class Call {
 public:
  explicit Call(Test& test) : t(test) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  virtual ~Call() = default;

  /// Calls the C function, and releases what it made.
  virtual Answer make() = 0;
  /// Whatever the valid call would change. A refused call must leave it as it is.
  virtual Bytes state() { return {}; }

  /// The same device in another context, for objects that do not belong to the call.
  Device& other_context();

  Test& t;

 private:
  std::unique_ptr<Device> other_context_;
};

/// An entry point that ends with a wait list and an event.
class Command : public Call {
 public:
  explicit Command(Test& test) : Call(test), queue(test.queue()()) {}

  /// Finishes the queue too, since a driver that accepts a mistake still uses the arguments.
  Answer make() final;
  void wait_for(const cl::Event& awaited);

  cl_command_queue queue;
  cl_uint wait_count = 0;
  const cl_event* wait_list = nullptr;

 protected:
  virtual Answer enqueue(cl_event* event) = 0;

 private:
  cl::Event awaited_;
};

template <class SomeCall>
struct Mistake {
  std::string name;
  std::vector<cl_int> allowed;  ///< The code of every listed condition that the mistake meets.
  std::string rule;
  std::function<void(SomeCall&)> make;
  std::vector<Requirement> needs{};
  std::function<void(SomeCall&)> prepare{};  ///< Valid changes, made to both calls.
};

struct EntryPointInfo {
  std::string name;  ///< A mistake's test is <name>.error.<mistake>.
  std::string function;
  std::vector<Requirement> needs{};
};

using CallMaker = std::function<std::unique_ptr<Call>(Test&)>;

void register_mistake(const EntryPointInfo& info, const CallMaker& new_call,
                      const Mistake<Call>& mistake, Location where);
/// The mistakes in a queue or a wait list, which every command must refuse.
void register_command_mistakes(const EntryPointInfo& info, const CallMaker& new_call,
                               Location where);

template <class SomeCall>
Mistake<Call> for_any_call(const Mistake<SomeCall>& row) {
  const auto widened = [](const std::function<void(SomeCall&)>& change) {
    return [change](Call& call) {
      if (change) change(static_cast<SomeCall&>(call));
    };
  };
  return {row.name, row.allowed, row.rule, widened(row.make), row.needs, widened(row.prepare)};
}

template <class SomeCall>
struct RegisterMistakes {
  RegisterMistakes(const EntryPointInfo& info, const std::vector<Mistake<SomeCall>>& mistakes,
                   Location where = Location::here()) {
    const CallMaker new_call = [](Test& t) { return std::make_unique<SomeCall>(t); };
    for (const Mistake<SomeCall>& row : mistakes)
      register_mistake(info, new_call, for_any_call(row), where);
    if (std::is_base_of_v<Command, SomeCall>) register_command_mistakes(info, new_call, where);
  }
};

}  // namespace utest
