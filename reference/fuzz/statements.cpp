// Functions, and the statements that work on data.
#include "reference/fuzz/statements.hpp"

#include <algorithm>

namespace ref::fuzz {

Program Statements::program() {
  Node root;
  if (theme_.pointers != 0 && dice_.percent(50)) root.children.push_back(constant_table());
  const Scope file_scope = scope_;
  for (int count = theme_.calls == 0 ? 0 : dice_.between(0, 2); count > 0; --count) {
    functions_.push_back(function(functions_.size() + 1));
    root.children.push_back(functions_.back().node);
    scope_ = file_scope;
  }
  root.children.push_back(kernel());
  return {std::move(root), make_.records()};
}

Node Statements::constant_table() {
  const int length = dice_.between(2, 6);
  Node values{Kind::compose, make_.number_type().array(length)};
  for (int i = 0; i < length; ++i)
    values.children.push_back(make_.constant(values.type.element()));
  return declare(values.type, values, {.space = Space::constant, .is_read_only = true});
}

Node Statements::kernel() {
  scope_.is_in_kernel = true;
  statements_left_ = theme_.statements;
  const Flow flow{.jumps = {{Kind::give_back}}};
  Node body = block({shared_memory(), declaration(flow), declaration(flow)});
  while (statements_left_ > 0)
    body.children.push_back(statement(flow));

  // Whatever is still in scope goes into the results, or the optimiser would drop it.
  const std::vector<Variable> live = scope_.variables;
  for (const Variable& variable : live) {
    if (variable.is_read_only || variable.space == Space::global) continue;
    for (int parts = variable.place.type.is_number() ? 1 : 2; parts > 0; --parts) {
      Node update{
          Kind::assign, {}, 0, {result_cell(), make_.digest(make_.part_of(variable.place))}};
      update.primitive = operation("add", update.children).primitive;
      body.children.push_back(std::move(update));
    }
  }
  return {Kind::function, {}, the_kernel, {Node{}, std::move(body)}};
}

Statements::Function Statements::function(Bits number) {
  const bool synchronises = theme_.barriers != 0 && dice_.percent(70);
  Node parameters;
  if (synchronises) {
    Node cells = declare(Type{u32}.pointer(Space::local), std::nullopt);
    scope_.shared_arrays.push_back({scope_.variables.back().place, Space::local});
    scope_.variables.back() = {scope_.shared_arrays.back().own_cell(), Space::local};
    parameters = block({cells, declare({u32}, std::nullopt, {.is_uniform = true})});
  }
  Type result = make_.number_type();
  for (int count = dice_.between(1, 3); count > 0; --count) {
    const bool is_record = theme_.aggregates != 0 && dice_.percent(40);
    Type type = is_record ? make_.aggregate_type().element() : make_.number_type();
    if (theme_.pointers != 0 && dice_.percent(45)) {
      type = type.pointer(theme_.generic_pointers ? Space::generic : Space::private_memory);
    } else if (dice_.percent(50)) {
      result = type;
    }
    parameters.children.push_back(declare(type, std::nullopt));
  }

  statements_left_ = theme_.statements / 3;
  const Flow flow{
      synchronises ? Spread::uniform : Spread::varying, 1, 1, {{Kind::give_back, result}}};
  Node body;
  while (statements_left_ > 0)
    body.children.push_back(statement(flow));
  body.children.push_back(finished(flow.jumps[0]));
  return {{Kind::function, result, number, {std::move(parameters), std::move(body)}}, synchronises};
}

Node Statements::statement(const Flow& flow) {
  struct Option {
    int weight;
    Node (Statements::*make)(const Flow&);
  };
  const int nesting = flow.depth < 4 && statements_left_ > 1 ? theme_.control : 0;
  const int together = flow.spread == Spread::uniform ? 1 : 0;
  const int free_to_write = scope_.is_exchanging ? 0 : together;
  const std::array<Option, 15> options{{
      {10, &Statements::assignment},
      {5, &Statements::declaration},
      {scope_.is_in_kernel ? 2 * flow.depth + 1 : 0, &Statements::observation},
      {theme_.aggregates, &Statements::aggregate},
      {theme_.pointers, &Statements::pointer},
      {theme_.calls, &Statements::call},
      {nesting, &Statements::branch},
      {flow.loops < 2 ? nesting * 2 / 3 : 0, &Statements::loop},
      {nesting / 4, &Statements::dispatch},
      {nesting / 5, &Statements::region},
      {flow.depth > 0 ? theme_.control / 2 : 0, &Statements::jump},
      {theme_.barriers * together, &Statements::barrier},
      {theme_.exchanges * free_to_write, &Statements::exchange},
      {scope_.is_in_kernel ? theme_.atomics : 0, &Statements::atomics},
      {theme_.collectives * together, &Statements::collective},
  }};
  int total = 0;
  for (const Option& option : options)
    total += option.weight;
  const Option* chosen = options.data();
  for (int ticket = dice_.below(total); ticket >= chosen->weight; ++chosen)
    ticket -= chosen->weight;
  --statements_left_;
  return (this->*chosen->make)(flow);
}

Node Statements::sequence(const Flow& flow, int count) {
  Node list;
  for (; count > 0; --count)
    list.children.push_back(statement(flow));
  return list;
}

Node Statements::declare(const Type& type, std::optional<Node> value, Variable traits) {
  traits.place = {Kind::variable, type, next_name_++};
  Node node{Kind::declare, type,         traits.place.number, {},
            nullptr,       traits.space, traits.is_volatile};
  if (value) node.children.push_back(std::move(*value));
  scope_.variables.push_back(std::move(traits));
  return node;
}

Node Statements::declaration(const Flow& flow) {
  if (flow.spread == Spread::uniform && dice_.percent(theme_.barriers == 0 ? 10 : 30))
    return declare({u32}, make_.value({u32}, Spread::uniform), {.is_uniform = true});
  const Type type = make_.number_type();
  const bool is_volatile = dice_.percent(4);
  return declare(type, make_.value(type), {.is_volatile = is_volatile});
}

/// Declares an array or record, or copies a record.
Node Statements::aggregate(const Flow& /*flow*/) {
  const Type type = make_.aggregate_type();
  const auto is_alike = [&](const Variable& other) {
    return type.length == 0 && other.place.type == type;
  };
  const Variable* source = make_.variable(is_alike);
  if (source == nullptr || dice_.percent(30)) return declare(type, make_.initial_value(type));
  const Variable* target = make_.variable(is_alike);
  if (target == source || !is_writable(*target)) return declare(type, source->place);
  return {Kind::assign, {}, 0, {target->place, source->place}};
}

bool Statements::is_writable(const Variable& variable) const {
  return !variable.is_read_only &&
         !(scope_.is_exchanging && variable.space != Space::private_memory);
}

namespace {

bool may_be_pointed_to(const Variable& variable) {
  const bool is_counter = variable.is_read_only && variable.space != Space::constant;
  return !variable.is_uniform && !variable.is_volatile && !is_counter;
}

}  // namespace

/// Pointers are never assigned to, so none outlives its target.
Node Statements::pointer(const Flow& /*flow*/) {
  const Variable* chosen = make_.variable(may_be_pointed_to);
  if (chosen == nullptr) return {};
  const Variable target = *chosen;
  const Node place = make_.part_of(target.place, true);
  Space space = target.place.type.points_into.value_or(target.space);
  if (theme_.generic_pointers && space != Space::constant && dice_.percent(75))
    space = Space::generic;
  const Type type = place.type.pointer(space);
  Node address{Kind::address, type, 0, {place}};
  if (const Node other = address_of_some(type); !other.is_empty())
    address = {Kind::choice, type, 0, {make_.condition(Spread::varying), address, other}};
  return declare(type, address, {.is_read_only = target.is_read_only});
}

/// An empty block if a few tries find nothing of the type.
Node Statements::address_of_some(const Type& pointer) {
  const auto is_reachable = [&](const Variable& variable) {
    const Space space = variable.place.type.points_into.value_or(variable.space);
    const bool is_generic = pointer.points_into == Space::generic && space != Space::constant;
    return may_be_pointed_to(variable) && (is_generic || space == pointer.points_into);
  };
  for (int tries = 0; tries < 4; ++tries) {
    const Variable* target = make_.variable(is_reachable);
    if (target == nullptr) break;
    const Node place = make_.part_of(target->place, true);
    if (place.type == pointer.element()) return {Kind::address, pointer, 0, {place}};
  }
  return {};
}

Node Statements::assignment(const Flow& flow) {
  const Variable* target = make_.variable([&](const Variable& variable) {
    return is_writable(variable) && (!variable.is_uniform || flow.spread == Spread::uniform);
  });
  if (target == nullptr) return declaration(flow);
  Node place = make_.part_of(target->place);
  if (place.type.width > 1 && dice_.percent(40)) place = make_.distinct_components(place);
  return assign(place, target->is_uniform ? Spread::uniform : Spread::varying);
}

Node Statements::assign(Node place, Spread spread) {
  const Type type = place.type;
  Node node{Kind::assign, {}, 0, {std::move(place), make_.value(type, spread)}};
  if ((type.width == 1 && type.scalar.bits < 32) || dice_.percent(45)) return node;
  const char* how = type.scalar.is_float()
                        ? dice_.one_of({"add", "subtract", "multiply"})
                        : dice_.one_of({"add", "add", "xor", "xor", "subtract", "multiply", "or",
                                        "shift_left", "shift_right"});
  node.primitive = operation(how, node.children).primitive;
  return node;
}

Node Statements::result_cell() {
  const Node first = operation("multiply", {query(Query::id), number(results_per_item)});
  return element(buffer(out_variable, out_length),
                 operation("add", {first, number(dice_.below(results_per_item))}));
}

Node Statements::observation(const Flow& /*flow*/) {
  return assign(result_cell(), Spread::varying);
}

Node Statements::call(const Flow& flow) {
  if (functions_.empty()) return {};
  const Function& function = functions_[dice_.below(functions_.size())];
  const bool can_synchronise =
      flow.spread == Spread::uniform && !scope_.is_exchanging && !scope_.shared_arrays.empty();
  if (function.synchronises && !can_synchronise) return {};

  Node preparation;
  Node node{Kind::call, {}, function.node.number, {Node{}}};
  for (const Node& parameter : function.node[0].children) {
    const Type& type = parameter.type;
    if (type.points_into == Space::local) {
      const Node& cells = scope_.shared_arrays.front().array;
      node.children.push_back(cells.type.points_into ? cells
                                                     : Node{Kind::address, type, 0, {cells}});
      continue;
    }
    const bool is_uniform = function.synchronises && &parameter == &function.node[0][1];
    Node value = argument(type, is_uniform ? Spread::uniform : Spread::varying);
    if (value.is_empty()) {
      preparation.children.push_back(declare(type.element(), make_.initial_value(type.element())));
      value = scope_.variables.back().place;
      if (type.points_into) value = {Kind::address, type, 0, {value}};
    }
    node.children.push_back(std::move(value));
  }
  preparation.children.push_back(declare(function.node.type, std::nullopt));
  node[0] = scope_.variables.back().place;
  return block({preparation, node});
}

/// An empty block if a variable must be declared for it first.
Node Statements::argument(const Type& type, Spread spread) {
  if (type.is_number()) return make_.value(type, spread);
  if (type.points_into) return address_of_some(type);
  const Variable* record =
      make_.variable([&](const Variable& variable) { return variable.place.type == type; });
  return record == nullptr ? Node{} : record->place;
}

}  // namespace ref::fuzz
