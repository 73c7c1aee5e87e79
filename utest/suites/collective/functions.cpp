// OpenCL C: Work-group Collective Functions, Work-group Collective Uniform Arithmetic Functions,
// Sub-Group Functions; and cl_intel_subgroups with its char and short extensions.
#include "utest/suites/collective/functions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

namespace utest::collective {
namespace {

using model::Action;
using model::Operator;
using namespace ref;

const std::vector<Scalar> wide_integers{i32, u32, i64, u64};
const std::vector<Scalar> wide_types{i32, u32, i64, u64, f16, f32, f64};
const std::vector<Scalar> narrow_types{i8, u8, i16, u16};
const std::vector<Scalar> every_integer(integer_types.begin(), integer_types.end());
const std::vector<Scalar> every_type(all_types.begin(), all_types.end());
const std::vector<std::size_t> every_width{2, 3, 4, 8, 16};

struct NamedOperator {
  const char* name;
  Operator op;
  const char* result;
};
using Operators = std::vector<NamedOperator>;

const Operators basic{{"add", Operator::add, "sum"},
                      {"min", Operator::min, "minimum"},
                      {"max", Operator::max, "maximum"}};
const Operators multiplicative{{"mul", Operator::mul, "product"}};
const Operators bitwise{{"and", Operator::bitwise_and, "bitwise and"},
                        {"or", Operator::bitwise_or, "bitwise or"},
                        {"xor", Operator::bitwise_xor, "bitwise xor"}};
const Operators logical{{"logical_and", Operator::logical_and, "logical and"},
                        {"logical_or", Operator::logical_or, "logical or"},
                        {"logical_xor", Operator::logical_xor, "logical xor"}};

struct Accumulation {
  const char* name;
  Action action;
  const char* members;
  bool is_clustered = false;
};
using Accumulations = std::vector<Accumulation>;

const Accumulations reductions_and_scans{
    {"reduce", Action::reduce, "all the members that make the call"},
    {"scan_inclusive", Action::scan_inclusive, "the calling members up to and including this one"},
    {"scan_exclusive", Action::scan_exclusive,
     "the calling members before this one, or the identity if there are none"}};
const Accumulations clustered_reduction{
    {"reduce", Action::reduce, "the calling members of this one's cluster", true}};

using Functions = std::vector<Function>;

Functions arithmetic(const std::string& prefix, const Accumulations& accumulations,
                     const Operators& operators, const std::vector<Types>& types) {
  Functions rows;
  for (const Accumulation& accumulation : accumulations) {
    for (const NamedOperator& op : operators) {
      rows.push_back(
          {.name = fmt::format("{}_{}_{}", prefix, accumulation.name, op.name),
           .action = accumulation.action,
           .op = op.op,
           .rule = fmt::format("returns the {} over {}", op.result, accumulation.members),
           .types = types,
           .is_clustered = accumulation.is_clustered});
    }
  }
  return rows;
}

Functions votes(const std::string& prefix) {
  return {{.name = prefix + "_all",
           .action = Action::reduce,
           .op = Operator::logical_and,
           .rule = "is true if the predicate of every calling member is not 0"},
          {.name = prefix + "_any",
           .action = Action::reduce,
           .op = Operator::logical_or,
           .rule = "is true if the predicate of some calling member is not 0"}};
}

Function move(const std::string& name, Action action, const std::vector<Types>& types,
              const std::string& source, const std::string& arguments = "x, index") {
  return {.name = name,
          .arguments = arguments,
          .action = action,
          .rule = "returns the value of " + source,
          .types = types};
}

Function broadcast(const std::string& name, const std::vector<Types>& types,
                   const std::string& arguments = "x, index") {
  return move(name, Action::broadcast, types, "the member that all name", arguments);
}

void add(Functions& table, const Family& family, std::initializer_list<Functions> lists) {
  for (const Functions& list : lists) {
    for (Function function : list) {
      function.family = family;
      table.push_back(std::move(function));
    }
  }
}

Family divergent_family(const std::string& name, const Requirement& requirement) {
  return {.name = name, .needs = {needs::subgroups(), requirement}, .may_diverge = true};
}

Family divergent_family(const std::string& name) {
  return divergent_family(name, needs::extension("cl_khr_subgroup_" + name));
}

void add_work_group_functions(Functions& table) {
  Functions broadcasts;
  for (const char* ids : {"x, index", "x, INDEX_X, INDEX_Y", "x, INDEX_X, INDEX_Y, INDEX_Z"}) {
    broadcasts.push_back(broadcast("work_group_broadcast", {{wide_types}}, ids));
    broadcasts.back().dimensions = broadcasts.size();
  }
  add(table, {.name = "work_group", .scope = Scope::work_group, .needs = {work_group_functions()}},
      {votes("work_group"), broadcasts,
       arithmetic("work_group", reductions_and_scans, basic, {{wide_types}})});
  add(table,
      {.name = "work_group_uniform_arithmetic",
       .scope = Scope::work_group,
       .needs = {work_group_functions(), needs::extension("cl_khr_work_group_uniform_arithmetic")}},
      {arithmetic("work_group", reductions_and_scans, multiplicative, {{wide_types}}),
       arithmetic("work_group", reductions_and_scans, bitwise, {{wide_integers}}),
       arithmetic("work_group", reductions_and_scans, logical, {})});
}

void add_core_sub_group_functions(Functions& table) {
  const Requirement extended = promoted("cl_khr_subgroup_extended_types");
  add(table, {.name = "sub_group", .needs = {needs::subgroups()}},
      {votes("sub_group"),
       {broadcast("sub_group_broadcast", {{wide_types, {}, every_width, {extended}},
                                          {narrow_types, {extended}, every_width}})},
       arithmetic("sub_group", reductions_and_scans, basic,
                  {{wide_types}, {narrow_types, {extended}}})});
}

void add_votes_and_ballots(Functions& table) {
  add(table, divergent_family("non_uniform_vote"),
      {votes("sub_group_non_uniform"),
       {{.name = "sub_group_elect",
         .arguments = "",
         .action = Action::elect,
         .rule = "is true for the calling member with the lowest id, and for no other"},
        {.name = "sub_group_non_uniform_all_equal",
         .action = Action::all_equal,
         .rule = "is true if the values of the calling members compare equal",
         .types = {{every_type}}}}});

  const auto row = [](const char* name, const char* arguments, Action action, const char* rule) {
    return Function{.name = name, .arguments = arguments, .action = action, .rule = rule};
  };
  add(table, divergent_family("ballot"),
      {{row("sub_group_ballot", "x", Action::ballot,
            "sets the bits of the calling members whose predicate is not 0, and no other"),
        row("sub_group_inverse_ballot", "x", Action::inverse_ballot, "returns this member's bit"),
        row("sub_group_ballot_bit_extract", "x, index", Action::bit_extract,
            "returns the bit of the member that it names"),
        row("sub_group_ballot_bit_count", "x", Action::bit_count,
            "counts the set bits below the maximum sub-group size"),
        row("sub_group_ballot_inclusive_scan", "x", Action::bit_count_inclusive,
            "counts the set bits up to and including this member's"),
        row("sub_group_ballot_exclusive_scan", "x", Action::bit_count_exclusive,
            "counts the set bits below this member's"),
        row("sub_group_ballot_find_lsb", "x", Action::find_lsb,
            "finds the lowest set bit below the maximum sub-group size"),
        row("sub_group_ballot_find_msb", "x", Action::find_msb,
            "finds the highest set bit below the maximum sub-group size"),
        row("get_sub_group_eq_mask", "", Action::eq_mask, "sets this member's bit alone"),
        row("get_sub_group_ge_mask", "", Action::ge_mask,
            "sets the bits from this member's to the last of a full sub-group"),
        row("get_sub_group_gt_mask", "", Action::gt_mask,
            "sets the bits above this member's, to the last of a full sub-group"),
        row("get_sub_group_le_mask", "", Action::le_mask,
            "sets the bits up to and including this member's"),
        row("get_sub_group_lt_mask", "", Action::lt_mask, "sets the bits below this member's")}});
  add(table, divergent_family("ballot_broadcast", needs::extension("cl_khr_subgroup_ballot")),
      {{broadcast("sub_group_non_uniform_broadcast", {{every_type, {}, every_width}}),
        move("sub_group_broadcast_first", Action::broadcast_first, {{every_type}},
             "the calling member with the lowest id", "x")}});
}

void add_divergent_arithmetic(Functions& table, const Family& family, const std::string& prefix,
                              const Accumulations& accumulations) {
  add(table, family,
      {arithmetic(prefix, accumulations, basic, {{every_type}}),
       arithmetic(prefix, accumulations, multiplicative, {{every_type}}),
       arithmetic(prefix, accumulations, bitwise, {{every_integer}}),
       arithmetic(prefix, accumulations, logical, {})});
}

void add_shuffles(Functions& table) {
  const std::vector<Types> types{{every_type}};
  add(table, divergent_family("shuffle", promoted("cl_khr_subgroup_shuffle")),
      {{move("sub_group_shuffle", Action::shuffle, types, "the member that it names"),
        move("sub_group_shuffle_xor", Action::shuffle_xor, types,
             "the member whose id is this one's xor the mask")}});
  add(table, divergent_family("shuffle_relative", promoted("cl_khr_subgroup_shuffle_relative")),
      {{move("sub_group_shuffle_up", Action::shuffle_up, types,
             "the member whose id is lower by the distance"),
        move("sub_group_shuffle_down", Action::shuffle_down, types,
             "the member whose id is higher by the distance")}});

  Function clustered =
      move("sub_group_clustered_rotate", Action::rotate, types,
           "the member that far ahead, counting round the cluster", "x, (int)index");
  clustered.is_clustered = true;
  add(table, divergent_family("rotate", promoted("cl_khr_subgroup_rotate")),
      {{move("sub_group_rotate", Action::rotate, types,
             "the member that far ahead, counting round a full sub-group", "x, (int)index"),
        clustered}});
}

void add_intel_functions(Functions& table) {
  const Requirement intel = needs::extension("cl_intel_subgroups");
  const Types chars{{i8, u8}, {needs::extension("cl_intel_subgroups_char")}};
  const Types shorts{{i16, u16}, {needs::extension("cl_intel_subgroups_short")}};
  add(table, {.name = "intel_narrow_types", .needs = {intel}},
      {{broadcast("intel_sub_group_broadcast", {chars, shorts})},
       arithmetic("intel_sub_group", reductions_and_scans, basic, {chars, shorts})});

  const std::vector<Types> types{{chars.scalars, chars.needs, {2, 4, 8, 16}},
                                 {shorts.scalars, shorts.needs, every_width},
                                 {{i32, u32, f32}, {}, every_width},
                                 {{i64, u64, f16, f64}}};
  add(table, {.name = "intel_shuffle", .needs = {intel}, .may_diverge = true},
      {{move("intel_sub_group_shuffle", Action::shuffle, types, "the member that it names"),
        move("intel_sub_group_shuffle_xor", Action::shuffle_xor, types,
             "the member whose id is this one's xor the mask"),
        move("intel_sub_group_shuffle_up", Action::shuffle_up_pair, types,
             "the member that far behind, or its previous value where the count passes 0",
             "x, y, index"),
        move("intel_sub_group_shuffle_down", Action::shuffle_down_pair, types,
             "the member that far ahead, or its next value where the count passes the "
             "maximum sub-group size",
             "x, y, index")}});
}

/// `function` for the scalars among `kept` alone, or nothing if it takes none of them.
std::optional<Function> narrowed(Function function, const std::vector<Scalar>& kept) {
  if (function.types.empty()) return function;
  for (Types& types : function.types) {
    std::erase_if(types.scalars, [&](Scalar type) { return std::ranges::count(kept, type) == 0; });
    types.vector_widths.clear();
  }
  std::erase_if(function.types, [](const Types& types) { return types.scalars.empty(); });
  if (function.types.empty()) return {};
  return function;
}

/// Unsigned sums and products wrap round, so one value suits any number of members.
std::optional<Function> with_uniform_value(Function function) {
  if (function.op == Operator::none && function.action != Action::ballot) return {};
  function.operands = Operands::uniform_value;
  function.arguments = "u";
  function.rule += ", also when all pass the same value";
  return narrowed(std::move(function), {u32});
}

/// Leaves out the functions whose behaviour is undefined if a small team lacks that member.
std::optional<Function> with_constant_index(Function function) {
  constexpr std::string_view index = "index";
  const std::size_t position = function.arguments.find(index);
  const bool takes_any_index = model::moves_value(function.action) && function.family.may_diverge;
  if (!takes_any_index || position == std::string::npos) return {};
  function.operands = Operands::constant_index;
  function.arguments.replace(position, index.size(), fmt::format("{}u", constant_index));
  function.rule += ", also when the index is a constant";
  return narrowed(std::move(function), {u32, u64});
}

void add_known_operands(Functions& table) {
  const Functions originals = table;
  for (const auto derive : {with_uniform_value, with_constant_index}) {
    for (const Function& original : originals) {
      if (std::optional<Function> derived = derive(original)) table.push_back(std::move(*derived));
    }
  }
}

Functions make_table() {
  Functions table;
  add_work_group_functions(table);
  add_core_sub_group_functions(table);
  add_votes_and_ballots(table);
  add_divergent_arithmetic(table, divergent_family("non_uniform_arithmetic"),
                           "sub_group_non_uniform", reductions_and_scans);
  add_divergent_arithmetic(table, divergent_family("clustered_reduce"), "sub_group_clustered",
                           clustered_reduction);
  add_shuffles(table);
  add_intel_functions(table);
  add_known_operands(table);
  return table;
}

std::vector<Instance> instances_of(const Functions& functions) {
  std::vector<Instance> all;
  for (const Function& function : functions) {
    std::string name = "collective.";
    if (function.operands == Operands::uniform_value) name += "uniform_value.";
    if (function.operands == Operands::constant_index) name += "constant_index.";
    name += function.name;
    if (function.dimensions != 0) name += fmt::format(".{}d", function.dimensions);
    if (function.types.empty()) all.push_back({name, &function, i32, {}});
    for (const Types& types : function.types) {
      for (const Scalar type : types.scalars)
        all.push_back({fmt::format("{}.{}", name, type.name), &function, type, types});
    }
  }
  return all;
}

}  // namespace

const std::vector<Instance>& instances() {
  static const Functions table = make_table();
  static const std::vector<Instance> all = instances_of(table);
  return all;
}

std::vector<Requirement> Instance::needs() const {
  std::vector<Requirement> all = function->family.needs;
  all.insert(all.end(), types.needs.begin(), types.needs.end());
  if (type == f16) all.push_back(needs::fp16());
  if (type == f64) all.push_back(needs::fp64());
  if (type == i64 || type == u64) all.push_back(needs::int64());
  return all;
}

std::string DataType::name() const {
  return width == 1 ? std::string(scalar.name) : fmt::format("{}{}", scalar.name, width);
}

model::Call Overload::call() const {
  return {function().action, function().op, argument().scalar, cluster_size};
}

DataType Overload::argument() const {
  if (model::reads_bit_field(function().action)) return {u32, 4};
  return {instance->type, width};
}

DataType Overload::result() const {
  if (returns_truth()) return {i32};
  if (model::reads_bit_field(function().action)) return {u32};
  if (model::makes_bit_field(function().action)) return {u32, 4};
  return argument();
}

bool Overload::returns_truth() const {
  const Action action = function().action;
  return model::is_logical(function().op) || action == Action::all_equal ||
         action == Action::elect || action == Action::inverse_ballot ||
         action == Action::bit_extract;
}

std::string Overload::expression() const {
  const std::string cluster = cluster_size == 0 ? "" : fmt::format(", {}", cluster_size);
  return fmt::format("{}({}{})", function().name, function().arguments, cluster);
}

std::vector<Overload> overloads_of(const Instance& instance, const Capabilities& device) {
  std::vector<Overload> overloads;
  if (instance.function->is_clustered) {
    for (const std::size_t size : {1, 2, 4, 8, 16, 32, 64})
      overloads.push_back({.instance = &instance, .cluster_size = size});
    return overloads;
  }
  overloads.push_back({.instance = &instance});
  if (!meets(device, instance.types.vector_needs)) return overloads;
  for (const std::size_t width : instance.types.vector_widths)
    overloads.push_back({.instance = &instance, .width = width});
  return overloads;
}

}  // namespace utest::collective
