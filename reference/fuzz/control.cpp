// The branches, loops and jumps of `Statements`.
#include "reference/fuzz/statements.hpp"

namespace ref::fuzz {

Statements::Flow Statements::Flow::inside(Spread construct) const {
  Flow inner{construct, depth + 1, loops, jumps};
  // A work-item that left a uniform construct alone would miss its barriers.
  if (construct != spread) inner.jumps.clear();
  return inner;
}

Spread Statements::spread_of_construct(const Flow& flow) {
  const bool has_barriers = theme_.barriers + theme_.collectives != 0;
  const int uniform_share = !has_barriers ? 20 : flow.depth == 0 ? 75 : 50;
  return dice_.percent(uniform_share) ? flow.spread : Spread::varying;
}

Node Statements::body(const Flow& flow) {
  const std::size_t outer_variables = scope_.variables.size();
  Node list;
  // Compilers cut kernels apart at barriers, which is hardest where those stand between branches.
  const int barrier_share = 4 * theme_.barriers;
  if (flow.spread == Spread::uniform && dice_.percent(barrier_share))
    list.children.push_back(barrier(flow));
  list.children.push_back(sequence(flow, statements_left_ > 0 ? dice_.between(1, 3) : 1));
  if (flow.depth < 3 && dice_.percent(barrier_share * 2 / 3)) list.children.push_back(branch(flow));
  scope_.variables.resize(outer_variables);
  return list;
}

Node Statements::branch(const Flow& flow) {
  const Flow inner = flow.inside(spread_of_construct(flow));
  return {Kind::branch,
          {},
          0,
          {make_.condition(inner.spread), body(inner), dice_.percent(35) ? body(inner) : Node{}}};
}

Node Statements::loop(const Flow& flow) {
  Flow inner = flow.inside(spread_of_construct(flow));
  ++inner.loops;
  inner.jumps.insert(inner.jumps.end(), {{Kind::leave}, {Kind::leave}, {Kind::next_turn}});

  const Type type{dice_.one_of({u32, u32, i32, i32, u64, i64})};
  const bool is_long = flow.loops == 0 && theme_.barriers == 0 && dice_.percent(20);
  const Node count = dice_.percent(25) ? number(dice_.between(1, is_long ? 20 : 4))
                                       : make_.below(is_long ? 19 : 5, inner.spread);
  const Node turns = make_.converted(count, type);
  const Node zero = literal(type, 0);
  const bool counts_down = dice_.percent(25);
  const std::size_t outer_variables = scope_.variables.size();
  const Node start = declare(type, counts_down ? turns : zero,
                             {.is_uniform = inner.spread == Spread::uniform, .is_read_only = true});
  const Node counter = scope_.variables.back().place;
  Node test =
      counts_down ? operation("greater", {counter, zero}) : operation("less", {counter, turns});
  Node step{
      Kind::assign, {}, 0, {counter, literal(type, counts_down ? 1 : dice_.one_of({1, 1, 2}))}};
  step.primitive = operation(counts_down ? "subtract" : "add", step.children).primitive;
  const Node work = body(inner);
  scope_.variables.resize(outer_variables);

  const auto made = [](LoopForm form, std::vector<Node> parts) {
    return Node{Kind::loop, {}, static_cast<Bits>(form), std::move(parts)};
  };
  // The others step first, so that `continue` cannot skip the step.
  switch (dice_.below(counts_down ? 4 : 6)) {
    case 3:
      return block({start, made(LoopForm::test_first, {{}, test, {}, block({step, work})})});
    case 4:
      return block({start, made(LoopForm::test_last, {{}, test, {}, block({step, work})})});
    case 5: {
      const Node exit{
          Kind::branch, {}, 0, {operation("logical_not", {test}), block({{Kind::leave}}), {}}};
      return block({start, made(LoopForm::test_first,
                                {{}, literal({i32}, 1), {}, block({exit, step, work})})});
    }
    default:
      return made(LoopForm::test_first, {block({start}), test, block({step}), work});
  }
}

Node Statements::dispatch(const Flow& flow) {
  Flow inner = flow.inside(spread_of_construct(flow));
  inner.jumps.push_back({Kind::leave});
  const int values = dice_.between(2, 5);
  Node node{Kind::dispatch, {}, 0, {make_.below(values, inner.spread)}};
  const int place_of_default = dice_.below(values + 1);
  for (int value = 0; value < values; ++value) {
    if (dice_.percent(20)) continue;
    Node work = body(inner);
    if (dice_.percent(65)) work.children.push_back({Kind::leave});
    const Bits label = value == place_of_default ? default_label : value;
    node.children.push_back({Kind::label, {}, label, {std::move(work)}});
  }
  return node;
}

/// Jumps go only forwards and outwards, since irreducible control flow need not be supported.
Node Statements::region(const Flow& flow) {
  Flow inner = flow.inside(spread_of_construct(flow));
  const Node go_to{Kind::go_to, {}, next_name_++};
  inner.jumps.insert(inner.jumps.end(), 2, go_to);
  return {Kind::region, {}, go_to.number, {block({body(inner), jump(inner), body(inner)})}};
}

Node Statements::jump(const Flow& flow) {
  if (flow.jumps.empty()) return assignment(flow);
  const Node condition = make_.condition(flow.spread);
  const std::size_t outer_variables = scope_.variables.size();
  const Node way_out = block({sequence(flow.inside(flow.spread), dice_.percent(30) ? 1 : 0),
                              finished(dice_.pick(flow.jumps))});
  scope_.variables.resize(outer_variables);
  return {Kind::branch, {}, 0, {condition, way_out, {}}};
}

/// Gives a function's `return` its value.
Node Statements::finished(Node jump) {
  if (jump.kind == Kind::give_back && !scope_.is_in_kernel)
    jump.children.push_back(argument(jump.type, Spread::varying));
  return jump;
}

}  // namespace ref::fuzz
