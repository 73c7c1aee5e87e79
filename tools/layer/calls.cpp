#include "tools/layer/calls.hpp"

#include <cstring>

#include "tools/layer/trace.hpp"

namespace utest::layer {

struct Call::Entry {
  struct Watch {
    const Change* change;
    std::string key;
  };

  const char* name;
  void* interceptor;
  void (*forward)(Call& call);
  void (*signal_event)(Call& call);
  void* next = nullptr;
  std::vector<Watch> watches{};
};

namespace {

enum class Mode { survey, placebo, planted };
Mode mode = Mode::survey;

void survey(Call& call) {
  trace::note(trace::called, call.entry->name);
  std::vector<const Call::Entry::Watch*> met_before;
  for (const auto& watch : call.entry->watches) {
    if (watch.change->kind == Change::Kind::before_call && watch.change->holds(call))
      met_before.push_back(&watch);
  }
  call.proceed();
  for (const auto* watch : met_before) {
    // A test of errors notices changed parameters only by accident, unless the fault is about the
    // call's status.
    const bool counts =
        call.status == CL_SUCCESS || std::strstr(watch->change->code, "status") != nullptr;
    trace::note(counts ? trace::met : trace::met_in_error, watch->key);
  }
  for (const auto& [change, key] : call.entry->watches) {
    if (change->kind == Change::Kind::after_call && change->holds(call))
      trace::note(trace::met, key);
  }
}

void intercept(Call& call) {
  if (mode == Mode::survey) return survey(call);
  const Change& change = *call.entry->watches.front().change;
  if (change.kind == Change::Kind::after_call) call.proceed();
  if (change.holds(call) && mode == Mode::planted) {
    trace::note(trace::fired);
    change.act(call);
  }
  if (!call.is_done) call.proceed();
}

template <class Arguments>
concept HasErrorCode = requires(Arguments call) {
  call.errcode_ret;
};

template <class Arguments, class Function = typename Arguments::Function>
struct Interceptor;

template <class Arguments, class Result, class... Parameters>
struct Interceptor<Arguments, Result (*)(Parameters...)> {
  static inline Call::Entry* entry = nullptr;

  static Result enter(Parameters... parameters) {
    Call::Copies copies;
    Arguments call{{entry, &copies}, parameters...};
    // A driver that writes no code must be seen to write none.
    if constexpr (HasErrorCode<Arguments>) {
      if (call.errcode_ret != nullptr) call.status = *call.errcode_ret;
    }
    intercept(call);
    if constexpr (HasErrorCode<Arguments>) {
      if (call.errcode_ret != nullptr) *call.errcode_ret = call.status;
    }
    if constexpr (std::is_same_v<Result, cl_int>) {
      return call.status;
    } else {
      return static_cast<Result>(call.result);
    }
  }

  static void forward(Arguments& call, Parameters... parameters) {
    const auto next = reinterpret_cast<Result (*)(Parameters...)>(entry->next);
    if constexpr (std::is_same_v<Result, cl_int>) {
      call.status = next(parameters...);
    } else if constexpr (std::is_void_v<Result>) {
      next(parameters...);
    } else {
      call.result = next(parameters...);
    }
  }

  /// While `work` runs, the driver's code goes to `status`.
  static void with_own_error_code(Arguments& call, void (*work)(Arguments&)) {
    if constexpr (HasErrorCode<Arguments>) {
      cl_int* const callers = call.errcode_ret;
      call.errcode_ret = &call.status;
      work(call);
      call.errcode_ret = callers;
    } else {
      work(call);
    }
  }

  static void signal_event(Call& base) {
    auto& call = static_cast<Arguments&>(base);
    if constexpr (requires { call.command_queue, call.event_wait_list; }) {
      driver.clEnqueueMarkerWithWaitList(call.command_queue, call.num_events_in_wait_list,
                                         call.event_wait_list, call.event);
    }
  }

  static Call::Entry* make_entry(const char* name, void (*forward)(Call&)) {
    return entry = new Call::Entry{name, reinterpret_cast<void*>(enter), forward, signal_event};
  }
};

// The local struct brings the parameters' names into scope.
#define UTEST_ENTRY(name, ...)                                                         \
  Interceptor<calls::name>::make_entry(#name, [](Call& call) {                         \
    using Own = Interceptor<calls::name>;                                              \
    Own::with_own_error_code(static_cast<calls::name&>(call), [](calls::name& own) {   \
      struct Scope : calls::name {                                                     \
        void pass_on(calls::name& target) const { Own::forward(target, __VA_ARGS__); } \
      };                                                                               \
      Scope{own}.pass_on(own);                                                         \
    });                                                                                \
  })

/// Returns whether the entry is to be intercepted.
bool watch(Call::Entry& entry, const std::vector<const ScoredFault*>& faults) {
  for (const ScoredFault* fault : faults) {
    if (fault->change.is_of_call() && std::strcmp(fault->change.subject, entry.name) == 0)
      entry.watches.push_back({&fault->change, fault->condition_key()});
  }
  return mode == Mode::survey || !entry.watches.empty();
}

void intercept_core(Call::Entry* entry, void* slot, const std::vector<const ScoredFault*>& faults) {
  std::memcpy(&entry->next, slot, sizeof entry->next);
  if (watch(*entry, faults)) std::memcpy(slot, &entry->interceptor, sizeof entry->interceptor);
}

void intercept_extensions(cl_icd_dispatch& table, std::vector<Call::Entry*> entries) {
  static const auto* const intercepted = new std::vector(std::move(entries));
  static const auto find_next = table.clGetExtensionFunctionAddressForPlatform;
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
    void* const found = find_next(platform, name);
    if (found == nullptr || name == nullptr) return found;
    for (Call::Entry* entry : *intercepted) {
      if (std::strcmp(name, entry->name) != 0) continue;
      entry->next = found;
      return entry->interceptor;
    }
    return found;
  };
}

void intercept_all(cl_icd_dispatch& table, const std::vector<const ScoredFault*>& faults) {
  std::vector<Call::Entry*> extensions;
#define UTEST_CORE(name, ...) intercept_core(UTEST_ENTRY(name, __VA_ARGS__), &table.name, faults);
#define UTEST_EXTENSION(name, ...) extensions.push_back(UTEST_ENTRY(name, __VA_ARGS__));
#include "tools/layer/calls.def"
  std::erase_if(extensions, [&](Call::Entry* entry) { return !watch(*entry, faults); });
  intercept_extensions(table, std::move(extensions));
}

}  // namespace

void Call::proceed() {
  entry->forward(*this);
  is_done = true;
}

void Call::skip() {
  entry->signal_event(*this);
  status = CL_SUCCESS;
  is_done = true;
}

void Call::refuse(cl_int code) {
  status = code;
  is_done = true;
}

void* Call::copy_of(const void* bytes, std::size_t size) const {
  std::vector<char>& copy = copies->emplace_back(size);
  if (bytes != nullptr) std::memcpy(copy.data(), bytes, size);
  return copy.data();
}

void survey_calls(cl_icd_dispatch& table) {
  std::vector<const ScoredFault*> faults;
  for (const ScoredFault& fault : scored_faults()) {
    if (!fault.change.is_of_call()) continue;
    faults.push_back(&fault);
    trace::note(trace::watched, fault.condition_key());
  }
  intercept_all(table, faults);
}

void plant_in_calls(cl_icd_dispatch& table, const ScoredFault& fault, bool as_placebo) {
  mode = as_placebo ? Mode::placebo : Mode::planted;
  intercept_all(table, {&fault});
}

}  // namespace utest::layer
