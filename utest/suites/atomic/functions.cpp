#include "utest/suites/atomic/functions.hpp"

#include <fmt/format.h>

#include "utest/suites/atomic/dialect.hpp"

namespace utest::atomic {
namespace {

using Functions = std::vector<Function>;
using Types = std::vector<Type>;

std::string modifies(const char* result) {
  return fmt::format("stores {} and returns the old value, in one step", result);
}

Function add(const char* name) {
  return {name, Operation::add, modifies("the sum")};
}
Function sub(const char* name) {
  return {name, Operation::sub, modifies("the difference")};
}
Function min(const char* name) {
  return {name, Operation::min, modifies("the lesser value")};
}
Function max(const char* name) {
  return {name, Operation::max, modifies("the greater value")};
}
Function exchange(const char* name) {
  return {name, Operation::exchange, modifies("its operand")};
}

Functions prefixed(const std::string& prefix, Functions functions) {
  for (Function& function : functions)
    function.name.insert(0, prefix);
  return functions;
}

class Table {
 public:
  Table() {
    add_legacy();
    add_c11();
    add_floating();
  }

  std::vector<Overload> rows;

 private:
  void add_rows(Family family, const Functions& functions, const Types& types,
                const std::vector<Requirement>& needs) {
    for (const Type& type : types) {
      for (const Function& function : functions) {
        rows.push_back({family, function, type, needs});
        rows.back().needs.insert(rows.back().needs.end(), type.needs.begin(), type.needs.end());
      }
    }
  }

  void add_legacy() {
    const auto add_set = [&](const char* set, const Functions& functions) {
      const auto extension = [&](const char* kind) {
        return needs::extension(fmt::format("cl_khr_{}_{}_atomics", kind, set));
      };
      add_rows(Family::legacy, prefixed("atomic_", functions), ints_, {needs::opencl(1, 1)});
      add_rows(Family::legacy, prefixed("atom_", functions), ints_,
               {extension("global_int32"), extension("local_int32")});
      add_rows(Family::legacy, prefixed("atom_", functions),
               {{"long", ref::i64}, {"ulong", ref::u64}}, {extension("int64")});
    };
    add_set("base", base_);
    add_set("extended", extended_);
    add_rows(Family::legacy, {exchange("atomic_xchg")}, {float_}, {needs::opencl(1, 1)});
  }

  void add_c11() {
    const Types longs{{"long", ref::i64, wide_atomics()}, {"ulong", ref::u64, wide_atomics()}};
    const Types floats{float_, double_type()};
    const Types address_sized{
        {.name = "intptr_t", .scalar = ref::i64, .is_address_sized = true},
        {.name = "uintptr_t", .scalar = ref::u64, .is_address_sized = true},
        {.name = "ptrdiff_t", .scalar = ref::i64, .is_address_sized = true},
        {.name = "size_t", .scalar = ref::u64, .is_address_sized = true},
    };
    const Function init{"atomic_init", Operation::store, "gives the object its value", false};
    Functions comparisons{
        {"atomic_compare_exchange_strong", Operation::compare_strong,
         "stores if the object has the expected bits, and else updates the expected value"},
        {"atomic_compare_exchange_weak", Operation::compare_weak,
         "stores only if the object has the expected bits, and else updates the expected value"},
    };
    for (const Types& types : {ints_, longs, floats, address_sized}) {
      add_rows(Family::c11, moves_, types, {c11_atomics()});
      add_rows(Family::c11, {init}, types, {c11_atomics()});
      add_rows(Family::c11, comparisons, types, {c11_atomics()});
      if (types.front().scalar.is_float()) continue;
      add_rows(Family::c11, prefixed("atomic_fetch_", {add("add"), sub("sub")}), types,
               {c11_atomics()});
      add_rows(Family::c11, prefixed("atomic_fetch_", extended_), types, {c11_atomics()});
    }
    for (Function& comparison : comparisons)
      comparison.has_expected_in_memory = true;
    for (const Types& types : {ints_, longs, floats})
      add_rows(Family::c11, comparisons, types, {c11_atomics()});
    add_rows(Family::c11,
             {{"atomic_flag_test_and_set", Operation::test_and_set,
               "sets the flag and returns whether it was set, in one step"},
              {"atomic_flag_clear", Operation::clear, "makes the flag zero"}},
             {{"flag", ref::u32}}, {c11_atomics()});
  }

  void add_floating() {
    const std::vector<Requirement> needs{needs::extension("cl_ext_float_atomics"), c11_atomics()};
    const Type half{"half", ref::f16, {needs::fp16()}};
    add_rows(Family::floating, moves_, {half}, needs);
    add_rows(Family::floating,
             prefixed("atomic_fetch_", {add("add"), sub("sub"), min("min"), max("max")}),
             {half, float_, double_type()}, needs);
  }

  static Type double_type() {
    Type type{"double", ref::f64, wide_atomics()};
    type.needs.push_back(needs::fp64());
    return type;
  }

  const Types ints_{{"int", ref::i32}, {"uint", ref::u32}};
  const Type float_{"float", ref::f32};

  const Functions base_{
      add("add"),
      sub("sub"),
      exchange("xchg"),
      {"inc", Operation::increment, modifies("one more")},
      {"dec", Operation::decrement, modifies("one less")},
      {"cmpxchg", Operation::cmpxchg, modifies("its operand if the comparison holds,")},
  };
  const Functions extended_{
      min("min"),
      max("max"),
      {"and", Operation::bit_and, modifies("the bitwise and")},
      {"or", Operation::bit_or, modifies("the bitwise or")},
      {"xor", Operation::bit_xor, modifies("the exclusive or")},
  };
  const Functions moves_{
      {"atomic_load", Operation::load, "returns the object's value and leaves it as it is"},
      {"atomic_store", Operation::store, "replaces the object's value as a whole"},
      exchange("atomic_exchange"),
  };
};

}  // namespace

std::string Overload::test() const {
  const char* group = family == Family::floating ? "ext.float_atomics" : "atomic";
  if (is_on_flag(function.operation)) return fmt::format("{}.{}", group, function.name);
  const char* variety = function.has_expected_in_memory ? ".expected_in_memory" : "";
  return fmt::format("{}.{}{}.{}", group, function.name, variety, type.name);
}

std::string Overload::batch() const {
  if (function.has_expected_in_memory) return "";
  if (family == Family::floating) return "ext.float_atomics." + type.name;
  return fmt::format("atomic.{}.{}", family == Family::legacy ? "legacy" : "c11", type.name);
}

const std::vector<Overload>& overloads() {
  static const std::vector<Overload> all = Table().rows;
  return all;
}

}  // namespace utest::atomic
