// The work-items of a group run each statement together. That is one of the allowed schedules, and
// since the memory refuses races, all the others give the same results.
#include "reference/fuzz/interpreter.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "reference/fuzz/evaluator.hpp"

namespace ref::fuzz {
namespace {

using Items = std::vector<std::size_t>;

/// Of all the loops of a group together. It also keeps launches short on the slowest device.
constexpr int max_turns = 400;

class Interpreter {
 public:
  explicit Interpreter(const Program& program) : program_(program), evaluator_(program.shape) {}

  Results run();

 private:
  void create_buffer(Bits variable, const Words& words);
  void run(const Node& statement, Items items);
  void execute(const Node& statement, const Items& items);
  void declare(const Node& declaration, const Items& items);
  void call(const Node& call, const Items& items);
  void give_back(const Node& statement, const Items& items);
  void collective(const Node& statement, const Items& items);
  void loop(const Node& loop, const Items& items);
  void dispatch(const Node& statement, const Items& items);

  /// Removes from `items` those for which the condition is false, and returns them.
  Items split_off_false(const Node& condition, Items& items);
  void land(const Items& items, Kind jump, Bits label = 0);
  void drop_jumping(Items& items) const;
  void require_whole_group(const Items& items) const;

  const Program& program_;
  Evaluator evaluator_;
  Memory& memory_ = evaluator_.memory;
  std::map<Bits, const Node*> functions_;
  std::vector<const Node*> jumps_;  ///< For each work-item, the jump that it is making, if any.
  const Node* result_variable_ = nullptr;
  int split_switches_ = 0;  ///< Around the statement, that work-items entered at different labels.
  int turns_ = 0;
};

Results Interpreter::run() {
  create_buffer(out_variable, Words(out_length, unwritten));
  create_buffer(mem_variable, Words(mem_length, unwritten));
  create_buffer(in_variable, program_.in);
  create_buffer(n_variable, {program_.n});
  Items all(program_.shape.size());
  std::iota(all.begin(), all.end(), 0);
  for (const Node& node : program_.root.children) {
    if (node.kind == Kind::function) functions_[node.number] = &node;
    if (node.kind == Kind::declare) declare(node, {0});
  }
  for (std::size_t group = 0; group < program_.shape.groups; ++group) {
    evaluator_.start_group(group);
    jumps_.assign(all.size(), nullptr);
    turns_ = 0;
    run((*functions_.at(the_kernel))[1], all);
  }
  return {memory_.words_of(out_variable), memory_.words_of(mem_variable),
          std::move(evaluator_.samples)};
}

void Interpreter::create_buffer(Bits variable, const Words& words) {
  const bool is_written = variable == out_variable || variable == mem_variable;
  memory_.create(variable, Type{u32}.array(static_cast<int>(words.size())),
                 is_written ? Space::global : Space::constant);
  for (std::size_t i = 0; i < words.size(); ++i)
    memory_.preset({variable, i * u32.size()}, {u32}, {words[i]});
}

void Interpreter::run(const Node& statement, Items items) {
  drop_jumping(items);
  if (items.empty()) return;
  try {
    execute(statement, items);
  } catch (Undefined& undefined) {
    if (undefined.statement == 0) undefined.statement = statement.id;
    throw;
  }
}

void Interpreter::execute(const Node& node, const Items& items) {
  switch (node.kind) {
    case Kind::block:
      for (const Node& statement : node.children)
        run(statement, items);
      return;
    case Kind::declare:
      return declare(node, items);
    case Kind::assign:
      for (const std::size_t item : items)
        evaluator_.assign(node, item);
      return;
    case Kind::call:
      return call(node, items);
    case Kind::atomic:
      for (const std::size_t item : items) {
        const Value operand = evaluator_.value_of(node[1], item);
        memory_.update_atomically(evaluator_.place_of(node[0], item), *node.primitive, operand,
                                  item);
      }
      return;
    case Kind::collective:
      return collective(node, items);
    case Kind::barrier:
      require_whole_group(items);
      return memory_.pass_barrier(node.number);
    case Kind::branch: {
      Items taken = items;
      const Items others = split_off_false(node[0], taken);
      run(node[1], taken);
      return run(node[2], others);
    }
    case Kind::loop:
      return loop(node, items);
    case Kind::dispatch:
      return dispatch(node, items);
    case Kind::region:
      run(node[0], items);
      return land(items, Kind::go_to, node.number);
    case Kind::give_back:
      give_back(node, items);
      [[fallthrough]];
    default:
      for (const std::size_t item : items)
        jumps_[item] = &node;
  }
}

void Interpreter::declare(const Node& declaration, const Items& items) {
  memory_.create(declaration.number, declaration.type, declaration.space);
  if (declaration.children.empty()) return;
  for (const std::size_t item : items)
    evaluator_.initialise(memory_.address_of(declaration.number, item), declaration[0], item);
}

void Interpreter::call(const Node& call, const Items& items) {
  const Node& function = *functions_.at(call.number);
  for (std::size_t i = 0; i < function[0].children.size(); ++i) {
    const Node& parameter = function[0][i];
    declare(parameter, items);
    for (const std::size_t item : items)
      evaluator_.initialise(memory_.address_of(parameter.number, item), call[i + 1], item);
  }
  const Node* outer = std::exchange(result_variable_, call[0].is_empty() ? nullptr : &call[0]);
  run(function[1], items);
  result_variable_ = outer;
  land(items, Kind::give_back);
}

void Interpreter::give_back(const Node& statement, const Items& items) {
  if (statement.children.empty()) return;
  for (const std::size_t item : items) {
    if (result_variable_ != nullptr) {
      evaluator_.initialise(evaluator_.place_of(*result_variable_, item), statement[0], item);
    } else if (statement[0].type.is_number()) {
      evaluator_.value_of(statement[0], item);
    } else {
      evaluator_.place_of(statement[0], item);
    }
  }
}

void Interpreter::collective(const Node& statement, const Items& items) {
  require_whole_group(items);
  const Collective& function = collectives()[statement.number];
  collective::Team team{items.size()};
  for (const std::size_t item : items)
    team.members.push_back({.value = evaluator_.value_of(statement[1], item)});
  const Node& target = statement[0];
  const auto results = results_of({function.action, function.op, target.type.scalar}, team);
  for (const std::size_t item : items)
    memory_.store(evaluator_.place_of(target, item), target.type, results[item].value(), item);
}

void Interpreter::loop(const Node& loop, const Items& items) {
  run(loop[0], items);
  Items inside = items;
  if (static_cast<LoopForm>(loop.number) == LoopForm::test_first) split_off_false(loop[1], inside);
  while (!inside.empty()) {
    if (++turns_ > max_turns) throw Undefined{"a loop that may not end"};
    run(loop[3], inside);
    land(inside, Kind::next_turn);
    drop_jumping(inside);
    run(loop[2], inside);
    split_off_false(loop[1], inside);
  }
  land(items, Kind::leave);
}

void Interpreter::dispatch(const Node& statement, const Items& items) {
  const auto labels = std::span(statement.children).subspan(1);
  std::map<const Node*, Items> entering;
  for (const std::size_t item : items) {
    const Bits value = evaluator_.value_of(statement[0], item)[0];
    auto label = std::ranges::find(labels, value, &Node::number);
    if (label == labels.end()) label = std::ranges::find(labels, default_label, &Node::number);
    entering[label == labels.end() ? nullptr : &*label].push_back(item);
  }
  const int split = entering.size() > 1 ? 1 : 0;
  split_switches_ += split;
  Items inside;
  for (const Node& label : labels) {
    std::ranges::copy(entering[&label], std::back_inserter(inside));
    run(label[0], inside);
  }
  split_switches_ -= split;
  land(items, Kind::leave);
}

Items Interpreter::split_off_false(const Node& condition, Items& items) {
  Items others;
  std::erase_if(items, [&](std::size_t item) {
    const bool holds = evaluator_.holds(condition, item);
    if (!holds) others.push_back(item);
    return !holds;
  });
  return others;
}

void Interpreter::land(const Items& items, Kind jump, Bits label) {
  for (const std::size_t item : items) {
    const Node*& made = jumps_[item];
    if (made != nullptr && made->kind == jump && made->number == label) made = nullptr;
  }
}

void Interpreter::drop_jumping(Items& items) const {
  std::erase_if(items, [&](std::size_t item) { return jumps_[item] != nullptr; });
}

void Interpreter::require_whole_group(const Items& items) const {
  if (items.size() != program_.shape.size() || split_switches_ != 0)
    throw Undefined{"a barrier that only some work-items reach"};
}

}  // namespace

std::variant<Results, Undefined> interpret(const Program& program) {
  try {
    return Interpreter(program).run();
  } catch (const Undefined& undefined) {
    return undefined;
  }
}

}  // namespace ref::fuzz
