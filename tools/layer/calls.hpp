// A call on its way to the driver, as a struct whose members are its parameters.
#pragma once

#include <cstddef>
#include <list>
#include <tuple>

#include "tools/layer/extension_types.hpp"
#include "tools/layer/scored_fault.hpp"

namespace utest::layer {

struct Call {
  struct Entry;
  using Copies = std::list<std::vector<char>>;

  const Entry* entry;
  Copies* copies;
  cl_int status = CL_SUCCESS;  ///< What the function returns, or writes to `errcode_ret`.
  bool is_done = false;

  /// Calls the driver now, with the parameters as they are. It may be called again.
  void proceed();
  /// Succeeds without calling the driver. A command's event becomes that of a marker.
  void skip();
  /// Fails without calling the driver.
  void refuse(cl_int code);

  /// Points a parameter at a copy of its `count` items, which the fault may change.
  template <class T>
  T* edit(const T*& parameter, std::size_t count = 1) {
    T* copy = static_cast<T*>(copy_of(parameter, count * sizeof(T)));
    parameter = copy;
    return copy;
  }
  /// It lasts as long as the call. The copy of a null pointer is zeros.
  void* copy_of(const void* bytes, std::size_t size) const;
};

template <class Function>
struct Signature;

template <class Returned, class... Parameters>
struct Signature<Returned (*)(Parameters...)> {
  using Result = std::conditional_t<std::is_void_v<Returned>, int, Returned>;
  using List = std::tuple<Parameters...>;
};

/// Changes nothing, and traces each call and each condition of a scored fault that it meets.
void survey_calls(cl_icd_dispatch& table);
/// A placebo evaluates its condition, and does not act.
void plant_in_calls(cl_icd_dispatch& table, const ScoredFault& fault, bool as_placebo);

// UTEST_MEMBERS(0, a, b) declares a and b with the types of `List`. A macro cannot expand itself,
// so UTEST_RESCAN gives it a turn for each parameter.
#define UTEST_RESCAN(...) UTEST_RESCAN_4(UTEST_RESCAN_4(UTEST_RESCAN_4(__VA_ARGS__)))
#define UTEST_RESCAN_4(...) UTEST_SAME(UTEST_SAME(UTEST_SAME(UTEST_SAME(__VA_ARGS__))))
#define UTEST_SAME(...) __VA_ARGS__
#define UTEST_PARENTHESES ()
#define UTEST_MORE_MEMBERS() UTEST_MEMBERS
#define UTEST_MEMBERS(index, first, ...)   \
  std::tuple_element_t<index, List> first; \
  __VA_OPT__(UTEST_MORE_MEMBERS UTEST_PARENTHESES(index + 1, __VA_ARGS__))

#define UTEST_CALL_STRUCT(name, type, ...)      \
  struct name : Call {                          \
    using Function = type;                      \
    using List = Signature<Function>::List;     \
    UTEST_RESCAN(UTEST_MEMBERS(0, __VA_ARGS__)) \
    Signature<Function>::Result result{};       \
  };

namespace calls {
#define UTEST_CORE(name, ...) UTEST_CALL_STRUCT(name, decltype(cl_icd_dispatch::name), __VA_ARGS__)
#define UTEST_EXTENSION(name, ...) UTEST_CALL_STRUCT(name, extension_types::name, __VA_ARGS__)
#include "tools/layer/calls.def"
}  // namespace calls

}  // namespace utest::layer
