// The statements of `Statements` through which work-items cooperate.
#include <algorithm>

#include "reference/fuzz/statements.hpp"

namespace ref::fuzz {
namespace {

/// Each counter has an operation of its own, since different ones do not commute.
constexpr std::array<const char*, counter_count> counter_operations{"add", "min", "max",
                                                                    "and", "or",  "xor"};

Node store(Node place, Node value) {
  return {Kind::assign, {}, 0, {std::move(place), std::move(value)}};
}

Node only_if(Node condition, Node body) {
  return {Kind::branch, {}, 0, {std::move(condition), std::move(body), {}}};
}

}  // namespace

/// Declares and fills the kernel's shared arrays. The first is of uint and in local memory.
Node Statements::shared_memory() {
  Node setup;
  if (theme_.barriers + theme_.pointers == 0) return setup;
  const auto add = [&](const SharedArray& cells) {
    const Node cell = cells.own_cell();
    if (cell.type.is_number()) {
      setup.children.push_back(store(cell, make_.value(cell.type)));
    } else {
      setup.children.push_back(declare(cell.type, make_.initial_value(cell.type)));
      setup.children.push_back(store(cell, scope_.variables.back().place));
    }
    scope_.shared_arrays.push_back(cells);
    scope_.variables.push_back({cell, cells.space});
  };
  const auto local_array = [&](const Type& type, int length) {
    setup.children.push_back(declare(type.array(length), std::nullopt, {.space = Space::local}));
    const Node array = scope_.variables.back().place;
    scope_.variables.pop_back();
    return array;
  };
  add({local_array({u32}, max_group_size), Space::local});
  if (dice_.percent(35)) {
    Type type = theme_.aggregates != 0 ? make_.aggregate_type().element() : make_.number_type();
    constexpr std::size_t max_cell_size = 32;  // Any device has room, whatever the padding.
    if (type.size() > max_cell_size) type = {u8};
    add({local_array(type, max_group_size), Space::local});
  }
  if (dice_.percent(40)) add({buffer(mem_variable, mem_length), Space::global});
  if (theme_.atomics == 0) return setup;

  local_counters_ = local_array({dice_.one_of({u32, i32})}, counter_count);
  Node fill;
  for (int counter = 0; counter < counter_count; ++counter) {
    const Node place = element(*local_counters_, number(counter));
    fill.children.push_back(store(place, make_.constant(place.type)));
  }
  const Node is_first = operation("equal", {query(Query::me), number(0)});
  return block({setup, only_if(is_first, fill), barrier_for(local_fence)});
}

Node Statements::barrier_for(Bits fence) {
  return {Kind::barrier, {}, dice_.percent(20) ? local_fence | global_fence : fence};
}

Node Statements::barrier(const Flow& /*flow*/) {
  return barrier_for(dice_.one_of({local_fence, global_fence}));
}

Node Statements::exchange(const Flow& flow) {
  if (scope_.shared_arrays.empty()) return {};
  const SharedArray cells = dice_.pick(scope_.shared_arrays);
  const Type type = cells.array.type.element();
  if (type == Type{u32} && flow.loops == 0 && dice_.percent(12)) return tree_reduction(cells);

  Node steps;
  if (dice_.percent(75))
    steps.children.push_back(assign(make_.part_of(cells.own_cell()), Spread::varying));
  steps.children.push_back(barrier_for(cells.fence()));
  const Node member = make_.other_member();
  const bool is_uniform = member.kind == Kind::literal && type == Type{u32};
  steps.children.push_back(declare(type, cells.cell_of(member), {.is_uniform = is_uniform}));
  const Node received = scope_.variables.back().place;

  // A jump from here would skip the second barrier.
  scope_.is_exchanging = true;
  steps.children.push_back(
      sequence({flow.spread, flow.depth + 1, flow.loops}, dice_.percent(30) ? 1 : 0));
  scope_.is_exchanging = false;
  steps.children.push_back(barrier_for(cells.fence()));
  if (dice_.percent(30)) steps.children.push_back(store(cells.own_cell(), received));
  return steps;
}

/// Adds the upper half of the cells to the lower, again and again.
Node Statements::tree_reduction(const SharedArray& cells) {
  const Node me = query(Query::me);
  const Node start = declare({u32}, operation("divide", {query(Query::size), number(2)}));
  const Node half = scope_.variables.back().place;
  scope_.variables.pop_back();

  Node gather = store(cells.own_cell(), cells.cell_of(operation("add", {me, half})));
  gather.primitive = operation(dice_.one_of({"add", "xor"}), gather.children).primitive;
  const Node step = store(half, operation("shift_right", {half, number(1)}));
  const Node turn =
      block({only_if(operation("less", {me, half}), block({gather})), barrier_for(cells.fence())});
  const Node test = operation("greater", {half, number(0)});
  return block({barrier_for(cells.fence()),
                {Kind::loop, {}, 0, {block({start}), test, block({step}), turn}}});
}

/// Updates a counter. Where the whole group is present, it may then read a local one.
Node Statements::atomics(const Flow& flow) {
  const int counter = dice_.below(counter_count);
  const bool is_local = dice_.percent(65);
  const Node place = is_local
                         ? element(*local_counters_, number(counter))
                         : element(buffer(mem_variable, mem_length), number(max_items + counter));
  Node update{Kind::atomic, {}, 0, {place, make_.value(place.type)}};
  // A signed sum could overflow in one order and not in another.
  const bool is_signed_sum = counter == 0 && place.type.scalar.is_signed;
  update.primitive =
      operation(is_signed_sum ? "xor" : counter_operations.at(counter), update.children).primitive;
  if (!is_local || flow.spread != Spread::uniform) return update;
  return block(
      {update, barrier_for(local_fence), declare(place.type, place), barrier_for(local_fence)});
}

Node Statements::collective(const Flow& /*flow*/) {
  const Bits which = dice_.below(collectives().size());
  const bool adds = collectives()[which].op == collective::Operator::add;
  const Type type{adds ? dice_.one_of({u32, u32, u64}) : dice_.one_of({u32, i32, u64, i64})};
  const Node value = make_.value(type);
  const bool is_uniform = collectives()[which].action == collective::Action::reduce;
  const Node declaration = declare(type, std::nullopt, {.is_uniform = is_uniform});
  return block(
      {declaration, {Kind::collective, {}, which, {scope_.variables.back().place, value}}});
}

}  // namespace ref::fuzz
