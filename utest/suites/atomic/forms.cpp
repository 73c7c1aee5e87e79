#include "utest/suites/atomic/forms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "utest/query.hpp"
#include "utest/suites/atomic/dialect.hpp"
#include "utest/suites/atomic/float_capabilities.hpp"

namespace utest::atomic {
namespace {

using ref::atomic::Sharing;
using ref::atomic::Usage;

/// A call's memory order, and for a comparison also the order on failure.
using Orders = std::vector<std::string>;

struct Scope {
  std::string name;  ///< Empty if the call has no such argument.
  Sharing sharing;
};

struct Choice {
  Orders orders{};
  Scope scope{"", Sharing::device};
  Usage usage = Usage::varying;
  std::string expected{};  ///< Where a comparison's expected value is.
};

/// The relaxed one comes first.
std::vector<Orders> orders_of(Test& t, Operation operation) {
  const bool reads = !only_writes(operation);
  const bool writes = operation != Operation::load;
  const bool has_acquire = has(t, acquire_and_release());
  std::vector<Orders> orders{{"relaxed"}};
  if (has_acquire && reads) orders.push_back({"acquire"});
  if (has_acquire && writes) orders.push_back({"release"});
  if (has_acquire && reads && writes) orders.push_back({"acq_rel"});
  if (has(t, sequential_consistency())) orders.push_back({"seq_cst"});
  if (!returns_verdict(operation)) return orders;

  // A failure only reads, and its order is no stronger than that of a success.
  std::vector<Orders> pairs;
  for (const Orders& order : orders) {
    const std::string& success = order.front();
    pairs.push_back({success, "relaxed"});
    if (has_acquire && success != "relaxed" && success != "release") {
      pairs.push_back({success, "acquire"});
    }
    if (success == "seq_cst") pairs.push_back({success, success});
  }
  return pairs;
}

/// The device's scope comes first, if there is one, and else the work-group's.
std::vector<Scope> scopes_of(Test& t) {
  std::vector<Scope> scopes;
  if (has(t, device_scope())) scopes.push_back({"device", Sharing::device});
  scopes.push_back({"work_group", Sharing::group});
  // The plan does not know which work-items form a sub-group.
  if (has(t, sub_group_scope())) scopes.push_back({"sub_group", Sharing::none});
  if (has(t, all_devices_scope())) {
    scopes.push_back({"all_svm_devices", Sharing::device});
    if (has_opencl_c_3(t.capabilities())) scopes.push_back({"all_devices", Sharing::device});
  }
  return scopes;
}

std::vector<Space> spaces_of(Test& t, const Overload& overload) {
  bool has_global = true;
  bool has_local = true;
  if (overload.family == Family::floating) {
    const Operation operation = overload.function.operation;
    cl_bitfield capability = can_load_and_store;
    if (operation == Operation::add || operation == Operation::sub) capability = can_add;
    if (operation == Operation::min || operation == Operation::max) capability = can_min_and_max;
    const auto offered =
        device_value<cl_bitfield>(t, float_capabilities_query(overload.type.scalar));
    has_global = (offered & capability) != 0;
    has_local = (offered & in_local_memory(capability)) != 0;
  }
  std::vector<Space> spaces;
  if (has_global) spaces.push_back(Space::global);
  if (has_local) spaces.push_back(Space::local);
  if (has_global && has_local && overload.family != Family::legacy && has(t, generic_pointers())) {
    spaces.push_back(Space::generic);
  }
  return spaces;
}

std::vector<std::string> expected_places(const Function& function, Space space) {
  if (!returns_verdict(function.operation)) return {""};
  if (!function.has_expected_in_memory) return {"IN_PRIVATE"};
  if (space == Space::generic) return {"IN_GENERIC"};
  return {"IN_LOCAL", "IN_GLOBAL"};
}

std::vector<Choice> c11_choices(Test& t, const Overload& overload, Space space) {
  const std::vector<Orders> orders = orders_of(t, overload.function.operation);
  const std::vector<Scope> scopes = scopes_of(t);
  const std::vector<std::string> places = expected_places(overload.function, space);
  std::vector<Choice> choices;
  const auto add_scoped = [&](std::size_t order, std::size_t scope) {
    choices.push_back({.orders = orders[order % orders.size()],
                       .scope = scopes[scope % scopes.size()],
                       .expected = places[choices.size() % places.size()]});
  };
  const bool is_full = t.level() >= Level::full;
  if (is_full && space == Space::global) {
    for (std::size_t i = 0; i < orders.size() * scopes.size(); ++i)
      add_scoped(i / scopes.size(), i);
  } else if (!is_full && overload.type.is_address_sized) {
    // Most compilers have these types as other names of the integers.
    add_scoped(0, 0);
    return choices;
  } else if (!is_full && space == Space::generic) {
    add_scoped(0, 0);
  } else {
    for (std::size_t i = 0; i < std::max({orders.size(), scopes.size(), places.size()}); ++i)
      add_scoped(i, i);
  }
  if (!has(t, device_scope())) return choices;
  // Without a scope it is another overload, which has to pass each order on.
  const std::size_t unscoped = space == Space::generic ? 1 : orders.size();
  for (std::size_t i = 0; i < std::max(unscoped, places.size()); ++i) {
    choices.push_back(
        {.orders = orders[choices.size() % orders.size()], .expected = places[i % places.size()]});
  }
  for (const std::string& place : places) {
    if (has(t, sequential_consistency())) choices.push_back({.expected = place});
  }
  return choices;
}

std::vector<Choice> choices_of(Test& t, const Overload& overload, Space space) {
  const Operation operation = overload.function.operation;
  if (!overload.function.is_atomic) return {{.scope = {"", Sharing::none}}};
  // The specification grants the legacy functions no more than the scope of a work-group.
  std::vector<Choice> choices{{.scope = {"", Sharing::group}}};
  if (overload.family != Family::legacy) choices = c11_choices(t, overload, space);
  if (t.level() < Level::full && (overload.type.is_address_sized || space == Space::generic)) {
    return choices;
  }

  const auto add_usage = [&](Usage usage) {
    choices.push_back(choices.front());
    choices.back().usage = usage;
  };
  add_usage(Usage::one_object);
  if (compares(operation) || operation == Operation::load) return choices;
  add_usage(Usage::one_object_and_operand);
  if (!only_writes(operation)) add_usage(Usage::result_unused);
  return choices;
}

std::string operand_of(const Overload& overload, Usage usage) {
  const Operation operation = overload.function.operation;
  const bool is_address = overload.type.name.ends_with("ptr_t");
  const bool is_offset = is_address && (operation == Operation::add || operation == Operation::sub);
  return fmt::format("({})operands[{}]", is_offset ? "ptrdiff_t" : "VALUE",
                     usage == Usage::one_object_and_operand ? "first" : "call");
}

std::string call_text(const Overload& overload, Space space, const Choice& choice) {
  const Operation operation = overload.function.operation;
  const bool has_one_object =
      choice.usage == Usage::one_object || choice.usage == Usage::one_object_and_operand;
  constexpr std::array pointers{"GLOBAL", "LOCAL", "GENERIC"};
  std::vector<std::string> arguments{fmt::format("{}(objects[{}])",
                                                 pointers.at(static_cast<std::size_t>(space)),
                                                 has_one_object ? "first" : "call")};
  if (operation == Operation::cmpxchg) arguments.emplace_back("comparand");
  if (returns_verdict(operation)) arguments.push_back(choice.expected);
  if (operation != Operation::load && operation != Operation::increment &&
      operation != Operation::decrement && !is_on_flag(operation)) {
    arguments.push_back(operand_of(overload, choice.usage));
  }
  for (const std::string& order : choice.orders)
    arguments.push_back("memory_order_" + order);
  if (!choice.scope.name.empty()) arguments.push_back("memory_scope_" + choice.scope.name);
  return fmt::format("{}{}({})", overload.function.name, choice.orders.empty() ? "" : "_explicit",
                     fmt::join(arguments, ", "));
}

std::string statement_of(const std::string& call, Operation operation, const Choice& choice) {
  if (only_writes(operation) || choice.usage == Usage::result_unused) return call + ";";
  if (!returns_verdict(operation)) return fmt::format("old = {};", call);
  return fmt::format("*{0} = comparand; stored = {1}; old = *{0};", choice.expected, call);
}

}  // namespace

std::vector<Form> forms_of(Test& t, const Overload& overload) {
  std::vector<Form> forms;
  for (const Space space : spaces_of(t, overload)) {
    for (const Choice& choice : choices_of(t, overload, space)) {
      const std::string call = call_text(overload, space, choice);
      forms.push_back({.space = space,
                       .sharing = choice.scope.sharing,
                       .usage = choice.usage,
                       .call = call,
                       .statement = statement_of(call, overload.function.operation, choice)});
    }
  }
  return forms;
}

}  // namespace utest::atomic
