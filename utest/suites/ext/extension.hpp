// Finding an extension's version and its functions, and checking the commands that they enqueue.
#pragma once

#include "utest/features.hpp"
#include "utest/mistakes.hpp"
#include "utest/query.hpp"

namespace utest::ext {

/// 0 if the device does not give one.
cl_version extension_version(Test& t, const std::string& extension);

/// Throws a Failure if there is none.
void* function_address(Test& t, const std::string& function);

/// For a function whose type has never changed, and so can come from the Khronos headers.
#define UTEST_EXTENSION(t, function) \
  reinterpret_cast<function##_fn>(::utest::ext::function_address(t, #function))

/// The -cl-std option, if any, under which a device offers most extensions of the language.
std::string newest_language_option(Test& t);

/// The sub-group functions of Khronos, which Intel's extension does not include.
Requirement khronos_subgroups();

/// Unlike the core's commands, those of these extensions may write to `event` when they fail.
Answer answer_of_command(cl_int status, cl_event* event);

/// Gives a faulty driver the time to start a held command, and expects it not to have ended.
void expect_held(Test& t, const cl::CommandQueue& queue, const cl::Event& event);
/// Waits for the event, and checks what it says of its command.
void expect_event(Test& t, const cl::Event& event, cl_command_type type,
                  const cl::CommandQueue& queue);

/// Registers mistakes for a call that is made from a row of a table, as `SomeCall(test, row)`.
template <class SomeCall, class Row>
void register_mistakes(const EntryPointInfo& info, const Row& row,
                       const std::vector<Mistake<SomeCall>>& mistakes,
                       Location where = Location::here()) {
  const CallMaker new_call = [row](Test& t) { return std::make_unique<SomeCall>(t, row); };
  for (const Mistake<SomeCall>& mistake : mistakes)
    register_mistake(info, new_call, for_any_call(mistake), where);
}

}  // namespace utest::ext
