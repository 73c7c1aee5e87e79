// The building blocks of scored faults. docs/mutation.md shows how to use them.
#pragma once

#include <algorithm>
#include <cstring>

#include "tools/layer/calls.hpp"
#include "tools/layer/objects.hpp"
#include "tools/layer/source_faults.hpp"

// Conditions and actions are C++ in which the function's parameters (calls.def), `status`, `result`
// and the members of Call are in scope.

/// Changes the parameters, or calls skip(), refuse() or proceed(). Then the call goes on.
#define BEFORE(function, condition, ...) \
  UTEST_CHANGE(before_call, function, #condition, #__VA_ARGS__, return condition, __VA_ARGS__)

/// Changes what a successful call did.
#define AFTER(function, condition, ...)                        \
  UTEST_CHANGE(after_call, function, #condition, #__VA_ARGS__, \
               return status == CL_SUCCESS && (condition), __VA_ARGS__)

/// Changes what a call did that failed with `code`.
#define ON_ERROR(function, code, condition, ...)                                         \
  UTEST_CHANGE(after_call, function, "status == " #code " && " #condition, #__VA_ARGS__, \
               return status == (code) && (condition), __VA_ARGS__)

#define WRONG_CODE(function, code, condition, other)                                           \
  UTEST_CHANGE(after_call, function, "status == " #code " && " #condition, "status = " #other, \
               return status == (code) && (condition), status = (other))

/// The call does nothing, and reports success.
#define MISSING_CODE(function, code, condition)                                      \
  UTEST_CHANGE(after_call, function, "status == " #code " && " #condition, "skip()", \
               return status == (code) && (condition), skip())

/// Changes the answer to a query: `value`, a reference to its first item.
#define ANSWER(function, name, Type, condition, ...)                                         \
  UTEST_CHANGE(after_call, function, "param_name == " #name " && " #condition, #__VA_ARGS__, \
               if (status != CL_SUCCESS || param_name != (name) || param_value == nullptr || \
                   param_value_size < sizeof(Type)) return false;                            \
               UTEST_VALUE(Type); return condition, UTEST_VALUE(Type); __VA_ARGS__)
#define UTEST_VALUE(Type) [[maybe_unused]] auto& value = *static_cast<Type*>(param_value)

#define UTEST_CHANGE(kind, function, condition_text, action_text, test, ...) \
  [] {                                                                       \
    struct Scope : calls::function {                                         \
      bool holds() const { test; }                                           \
      void act() { __VA_ARGS__; }                                            \
      static bool holds_for(const Call& call) {                              \
        return Scope{static_cast<const calls::function&>(call)}.holds();     \
      }                                                                      \
      static void act_on(Call& call) {                                       \
        Scope scope{static_cast<calls::function&>(call)};                    \
        scope.act();                                                         \
        static_cast<calls::function&>(call) = scope;                         \
      }                                                                      \
    };                                                                       \
    return Change{Change::Kind::kind, #function,        action_text,         \
                  condition_text,     Scope::holds_for, Scope::act_on};      \
  }()

namespace utest::layer {

/// Replaces one overload of a built-in, such as "float4 sin(float4 x)". In the body, `r` is the
/// right result, and is returned at the end. A body that calls `real(…)` itself has no `r`, and
/// returns its own result.
constexpr Change overload(const char* signature, const char* body) {
  return {Change::Kind::overload, signature, body};
}

/// Puts `text`, such as a macro, before the programs that use `word`.
constexpr Change prelude(const char* word, const char* text) {
  return {Change::Kind::prelude, word, text};
}

/// Replaces each match of a POSIX extended expression in programs. \1 to \9 stand for its groups.
constexpr Change rewrite(const char* pattern, const char* replacement) {
  return {Change::Kind::rewrite, pattern, replacement};
}

}  // namespace utest::layer
